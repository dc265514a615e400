// The stand-in's answers about commits. A repository's history is a list, oldest first, of
// { sha, title, files?, submodules? }, where `submodules` gives the new commit of each path that moves.
import { createHash } from 'node:crypto'
import { file } from './records.js'

const WEB = 'http://gh.localhost'
const MOST_FILES = 300

export const shaOf = text => createHash('sha1').update(text).digest('hex')

const dateOf = index => new Date(Date.UTC(2026, 9, 1) + index * 60_000).toISOString().replace('.000', '')

function commitJson(name, { sha, title }, index) {
  const url = `${WEB}/${name}/commit/${sha}`
  const person = { name: 'Simulated', email: 'simulated@example.org', date: dateOf(index) }
  return {
    ...{ url, sha, node_id: sha, html_url: url, comments_url: url, author: null, committer: null, parents: [] },
    commit: {
      url,
      author: person,
      committer: person,
      message: `${title}\n\nMore.`,
      comment_count: 0,
      tree: { sha, url }
    }
  }
}

const fileJson = (filename, patch) => ({
  ...{ sha: 'c'.repeat(40), filename, patch, status: 'modified', additions: 1, deletions: 1, changes: 2 },
  ...{ blob_url: WEB, raw_url: WEB, contents_url: WEB }
})

/** Returns [status, body], or undefined if the request is not about commits. `remotes` has each submodule's URL. */
export function answerAboutCommits({ commits: histories = {}, remotes = {} }, name, path, query) {
  const history = histories[name] ?? []
  const indexOf = ref => history.findIndex(({ sha }) => sha === ref)
  const pointerAt = (index, folder) =>
    history.slice(0, index + 1).findLast(c => c.submodules?.[folder])?.submodules[folder]
  const [size, page] = [+(query.get('per_page') ?? 30), +(query.get('page') ?? 1)]
  const paged = commits =>
    commits.slice((page - 1) * size, page * size).map(commit => commitJson(name, commit, history.indexOf(commit)))

  const [, good, bad] = /^\/compare\/(\w+)\.\.\.(\w+)$/.exec(path) ?? []
  if (good) {
    if (histories[name] && (indexOf(good) < 0 || indexOf(bad) < 0)) return [404, { message: 'Not Found' }]
    const range = history.slice(indexOf(good) + 1, indexOf(bad) + 1)
    const changed = key => [...new Set(range.flatMap(key))].sort()
    const files = [
      ...changed(commit => Object.keys(commit.submodules ?? {})).map(folder =>
        fileJson(
          folder,
          `@@ -1 +1 @@\n-Subproject commit ${pointerAt(indexOf(good), folder)}\n+Subproject commit ${pointerAt(indexOf(bad), folder)}`
        )
      ),
      ...changed(commit => commit.files ?? []).map(filename => fileJson(filename, '@@ -1 +1 @@\n-a\n+b'))
    ]
    const url = `${WEB}/${name}${path}`
    const start = commitJson(name, { sha: good, title: 'The start' }, 0)
    return [
      200,
      {
        ...{ url, html_url: url, permalink_url: url, diff_url: url, patch_url: url, status: 'ahead', behind_by: 0 },
        ...{ base_commit: start, merge_base_commit: start, ahead_by: range.length, total_commits: range.length },
        commits: paged(range),
        files: page === 1 ? files.slice(0, MOST_FILES) : undefined
      }
    ]
  }
  if (path === '/commits') {
    const touches = ({ files = [] }, index) =>
      dateOf(index) >= query.get('since') && files.some(changed => `${changed}/`.startsWith(`${query.get('path')}/`))
    return [
      200,
      paged(
        history
          .slice(0, indexOf(query.get('sha')) + 1)
          .filter(touches)
          .reverse()
      )
    ]
  }
  const folder = /^\/contents\/(.+)/.exec(path)?.[1]
  const sha = folder && pointerAt(indexOf(query.get('ref')), folder)
  if (sha) return [200, { ...file(folder, ''), type: 'submodule', sha, submodule_git_url: remotes[folder] }]
}
