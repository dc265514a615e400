// The stand-in's answers about issues. `world.issues` is kept between servers, and `world.now` is its clock.
import { user } from './records.js'

const WEB = 'http://gh.localhost'
export const WORKFLOW_BOT = { login: 'github-actions[bot]', type: 'Bot' }

function issueJson({ labels, user: author, ...issue }, name) {
  const url = `${WEB}/${name}/issues/${issue.number}`
  return {
    ...{ id: issue.number, node_id: 'issue', url, html_url: url, repository_url: WEB, labels_url: url },
    ...{ comments_url: url, events_url: url, assignee: null, milestone: null, locked: false, comments: 0 },
    author_association: 'NONE',
    labels: labels.map(label => ({ name: label })),
    user: user(author.login, author.type),
    ...issue
  }
}

/** Returns [status, body], or undefined if the request is not about issues. A list is the caller's to page. */
export function answerAboutIssues(world, name, { method, path, query, body }) {
  const [isAboutIssues, number] = /^\/issues(?:\/(\d+))?$/.exec(path) ?? []
  if (!isAboutIssues) return undefined
  const { issues = [], now = new Date().toISOString(), account = WORKFLOW_BOT } = world
  if (world.issuesOff && method !== 'GET') return [410, { message: 'Issues are disabled for this repo' }]
  if (method === 'GET' && !number) {
    const isAsked = ({ state, labels, user: author }) =>
      ['all', state].includes(query.get('state') ?? 'open') &&
      [null, ...labels].includes(query.get('labels')) &&
      [null, author.login].includes(query.get('creator'))
    return [
      200,
      issues
        .filter(isAsked)
        .toReversed()
        .map(issue => issueJson(issue, name))
    ]
  }
  if (body.title?.length > 256 || body.body?.length > 65_536) return [422, { message: 'Validation Failed' }]
  if (!number)
    issues.push({ number: 1000 + issues.length, state: 'open', user: account, created_at: now, closed_at: null })
  const issue = number ? issues.find(one => one.number === +number) : issues.at(-1)
  if (!issue) return [404, { message: 'Not Found' }]
  if (method !== 'GET')
    Object.assign(issue, body, { updated_at: now }, body.state && { closed_at: body.state === 'closed' ? now : null })
  return [number ? 200 : 201, issueJson(issue, name)]
}
