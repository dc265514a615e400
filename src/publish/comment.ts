import type { Repository } from '../github/repository.ts'
import { sync } from './sync.ts'

export interface Comment {
  pull: number
  sha: string
  /** Tells this workflow's comment from another's. */
  key: string
  body: string
  /** Whether to create the comment if there is none yet. */
  worthStarting: boolean
}

interface CommentJson {
  id: number
  body?: string
  user: { login: string; type: string } | null
}

/** One comment for each workflow, edited in place. */
export async function publishComment(
  repository: Repository,
  { pull, sha, key, body, worthStarting }: Comment
): Promise<void> {
  // A slow triage of an earlier push must not overwrite the comment about the latest push.
  if ((await repository.pull(pull)).head.sha !== sha) return
  const marker = `<!-- flake-triage ${key.replace(/[^\w.]/g, '_')} -->\n`
  const text = marker + body
  await sync(async () => {
    const marked = (await repository.list<CommentJson>(`/issues/${pull}/comments`)).filter(comment =>
      comment.body?.startsWith(marker)
    )
    // Anyone can write the marker. With a person's token, that person's comment is ours.
    const self = marked.some(({ user }) => user?.type !== 'Bot') ? await repository.ownLogin() : undefined
    const ours = marked.find(({ user }) => (self ? user?.login === self : user?.type === 'Bot'))
    if (ours && ours.body !== text) await repository.write('PATCH', `/issues/comments/${ours.id}`, { body: text })
    if (!ours && worthStarting) await repository.write('POST', `/issues/${pull}/comments`, { body: text })
  })
}
