import { hasStatus } from '../failures.ts'
import type { Repository } from '../repository.ts'
import { highestRanked, outranks, readRank, writeRank, type Rank } from './rank.ts'
import { settle, sync } from './sync.ts'

export interface CommentText {
  rank: Rank
  body: string
}

export interface Comment extends CommentText {
  pull: number
  /** Tells this workflow's comment from another's. */
  key: string
  /** Whether to create the comment if there is none yet. */
  worthStarting: boolean
  /** The newest result that is kept somewhere else. It restores a comment that a late edit has overwritten. */
  backup: () => Promise<CommentText | undefined>
}

interface PublishedComment extends CommentText {
  id: number
}

interface CommentJson {
  id: number
  body?: string
  user: { login: string; type: string } | null
}

const markerOf = ({ key }: Comment): string => `<!-- flake-triage ${key.replace(/[^\w.]/g, '_')} -->\n`
const RANK_AT_END = /<!-- ([\d/]+) -->\s*$/

/** This workflow's comments, the oldest first. */
async function publishedComments(repository: Repository, comment: Comment): Promise<PublishedComment[]> {
  const marker = markerOf(comment)
  const all = await repository.list<CommentJson>(`/issues/${comment.pull}/comments`)
  const marked = all.filter(({ body }) => body?.startsWith(marker))
  // Anyone can write the marker. With a person's token, that person's comment is ours.
  const self = marked.some(({ user }) => user?.type !== 'Bot')
    ? await repository.ownLogin().catch(() => undefined)
    : undefined
  return marked
    .filter(({ user }) => (self ? user?.login === self : user?.type === 'Bot'))
    .map(({ id, body = '' }) => ({
      id,
      rank: readRank(RANK_AT_END.exec(body)?.[1]),
      body: body.slice(marker.length).replace(RANK_AT_END, '')
    }))
}

async function send(repository: Repository, comment: Comment, text: CommentText, existing?: number): Promise<void> {
  const body = `${markerOf(comment)}${text.body}<!-- ${writeRank(text.rank)} -->`
  if (existing === undefined) await repository.write('POST', `/issues/${comment.pull}/comments`, { body })
  else await repository.write('PATCH', `/issues/comments/${existing}`, { body })
}

async function bringUpToDate(repository: Repository, comment: Comment): Promise<void> {
  const [first] = await publishedComments(repository, comment)
  if (!first) return send(repository, comment, comment)
  const isOutdated = outranks(comment.rank, first.rank) || first.body !== comment.body
  if (isOutdated && !outranks(first.rank, comment.rank)) await send(repository, comment, comment, first.id)
}

/** Every triage keeps the oldest comment and gives it the newest text, so that no two delete each other's. */
async function mergeIntoOne(repository: Repository, comment: Comment): Promise<'settled' | 'changed'> {
  const [first, ...doubles] = await publishedComments(repository, comment)
  if (!first) return 'settled'
  const newest = highestRanked([first, comment, ...doubles, (await comment.backup()) ?? first]) ?? first
  if (newest !== first) await send(repository, comment, newest, first.id)
  for (const { id } of doubles)
    await repository.write('DELETE', `/issues/comments/${id}`).catch((error: unknown) => {
      // Another triage has deleted it already.
      if (!hasStatus(error, 404)) throw error
    })
  return newest === first ? 'settled' : 'changed'
}

/** Leaves one comment for each workflow, which holds the newest result. */
export async function publishComment(repository: Repository, comment: Comment): Promise<void> {
  if (!comment.worthStarting && (await publishedComments(repository, comment)).length === 0) return
  await sync(() => bringUpToDate(repository, comment))
  await settle(() => mergeIntoOne(repository, comment))
}
