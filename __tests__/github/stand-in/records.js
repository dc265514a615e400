// The records that the stand-in for GitHub answers with. Each has every field that GitHub's schema requires.
import { createHash } from 'node:crypto'

const WEB = 'http://gh.localhost'
const LONG_AGO = '2026-01-01T00:00:00Z'

const words = text => text.split(' ')
const urls = (root, names) => Object.fromEntries(words(names).map(name => [`${name}_url`, `${root}/${name}`]))
const all = (names, value) => Object.fromEntries(words(names).map(name => [name, value]))
const identity = (id, url) => ({ id, node_id: `node-${id}`, url })
const dated = { created_at: LONG_AGO, updated_at: LONG_AGO }

export const user = (login, type = 'User') => ({
  ...identity(1, `${WEB}/users/${encodeURIComponent(login)}`),
  ...urls(
    WEB,
    'avatar events followers following gists html organizations received_events repos starred subscriptions'
  ),
  login,
  type,
  gravatar_id: null,
  site_admin: false
})

export function repository(id, full_name, default_branch = 'develop') {
  const [owner, name] = full_name.split('/')
  const html_url = `${WEB}/${full_name}`
  return {
    ...identity(id, html_url),
    ...urls(
      html_url,
      'archive assignees blobs branches clone collaborators comments commits compare contents git hooks'
    ),
    ...urls(
      html_url,
      'contributors deployments downloads events forks git_commits git_refs git_tags issue_comment keys'
    ),
    ...urls(
      html_url,
      'issue_events issues labels languages merges milestones notifications pulls releases ssh svn tags'
    ),
    ...urls(html_url, 'stargazers statuses subscribers subscription teams trees'),
    ...all('forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count', 0),
    ...all('network_count subscribers_count', 0),
    ...all(
      'private fork archived disabled has_downloads has_issues has_projects has_wiki has_pages has_discussions',
      false
    ),
    ...all('description homepage language mirror_url license', null),
    ...dated,
    pushed_at: LONG_AGO,
    name,
    full_name,
    owner: user(owner),
    default_branch,
    html_url
  }
}

export function pull(number, head, base) {
  const url = `${base.repo.html_url}/pull/${number}`
  const side = branch => ({ ...branch, label: `${branch.repo.owner.login}:${branch.ref}`, user: branch.repo.owner })
  return {
    ...identity(1, url),
    ...urls(url, 'comments commits diff html issue patch review_comment review_comments statuses'),
    ...all('assignee body closed_at merge_commit_sha merged_at milestone auto_merge mergeable merged_by', null),
    ...all('additions changed_files comments commits deletions review_comments', 0),
    ...all('locked merged maintainer_can_modify', false),
    ...dated,
    _links: all('comments commits statuses html issue review_comments review_comment self', { href: url }),
    number,
    title: 'A change',
    state: 'open',
    labels: [],
    user: head.repo.owner,
    author_association: 'CONTRIBUTOR',
    mergeable_state: 'unknown',
    head: side(head),
    base: side(base)
  }
}

export const workflow = ({ id, name, file }) => ({
  ...identity(id, `${WEB}/workflows/${id}`),
  ...urls(WEB, 'html badge'),
  ...dated,
  name,
  path: `.github/workflows/${file}`,
  state: 'active'
})

export function run(fields) {
  const html_url = `${fields.repository.html_url}/actions/runs/${fields.id}`
  return {
    ...identity(fields.id, html_url),
    ...urls(html_url, 'jobs logs check_suite cancel rerun artifacts workflow'),
    html_url,
    head_commit: null,
    ...fields
  }
}

export const job = (record, ofRun) => ({
  ...identity(record.id, `${ofRun.url}/job/${record.id}`),
  ...record,
  run_id: ofRun.id,
  run_url: ofRun.url,
  workflow_name: ofRun.name,
  head_sha: ofRun.head_sha,
  head_branch: ofRun.head_branch,
  html_url: `${ofRun.html_url}/job/${record.id}`,
  check_run_url: `${ofRun.repository.url}/check-runs/${record.id}`
})

export const artifact = ({ id, name, size, bytes, expired, created_at }, ofRun) => ({
  ...identity(id, `${ofRun.url}/artifacts/${id}`),
  name,
  size_in_bytes: size ?? bytes.length,
  expired: Boolean(expired),
  created_at,
  updated_at: created_at,
  expires_at: null,
  digest: `sha256:${createHash('sha256').update(bytes).digest('hex')}`,
  archive_download_url: `${ofRun.url}/artifacts/${id}/zip`,
  workflow_run: {
    id: ofRun.id,
    repository_id: ofRun.repository.id,
    head_repository_id: ofRun.head_repository.id,
    head_branch: ofRun.head_branch,
    head_sha: ofRun.head_sha
  }
})

export const annotation = fields => ({
  path: '.github',
  start_line: 1,
  end_line: 1,
  annotation_level: 'failure',
  title: '',
  ...all('start_column end_column message raw_details', null),
  blob_href: `${WEB}/blob`,
  ...fields
})

export const check = ({ annotations, output: { title, summary }, ...fields }) => ({
  ...identity(fields.id, `${WEB}/runs/${fields.id}`),
  ...all('details_url external_id started_at completed_at check_suite app', null),
  html_url: `${WEB}/runs/${fields.id}`,
  pull_requests: [],
  ...fields,
  output: { title, summary, text: null, annotations_count: annotations.length, annotations_url: `${WEB}/annotations` }
})

export const comment = ({ id, body, user: { login = 'github-actions[bot]', type } }) => ({
  ...identity(id, `${WEB}/comments/${id}`),
  ...urls(WEB, 'html issue'),
  ...dated,
  body,
  user: user(login, type)
})

export const tree = (sha, paths, submodules = []) => ({
  sha,
  truncated: false,
  tree: [
    ...paths.map(path => ({ path, type: 'blob', mode: '100644', sha })),
    ...submodules.map(path => ({ path, type: 'commit', mode: '160000', sha }))
  ]
})

export const file = (path, content) => ({
  ...all('git_url html_url download_url', null),
  _links: { self: `${WEB}/contents`, git: null, html: null },
  url: `${WEB}/contents`,
  type: 'file',
  name: path.split('/').at(-1),
  path,
  sha: 'c'.repeat(40),
  size: Buffer.byteLength(content),
  encoding: 'base64',
  content: Buffer.from(content).toString('base64')
})
