import { Repository } from '../github/repository.ts'
import { UserError } from '../text/errors.ts'
import type { Arguments } from './arguments.ts'

/** Opens a repository. The token goes to github.com or to an API that the user set, never to the `host` of a pasted URL. */
export function connect(name: string, { flags, settings }: Arguments, host = 'github.com'): Repository {
  const { GH_TOKEN, GITHUB_TOKEN, GITHUB_API_URL } = process.env
  const apiUrl =
    flags['api-url'] || GITHUB_API_URL || (/^(?:www\.)?github\.com$/.test(host) ? 'https://api.github.com' : undefined)
  if (!apiUrl)
    throw new UserError(`For ${host}, give its API with --api-url or GITHUB_API_URL, such as https://${host}/api/v3.`)
  if (!/^https?:\/\/./.test(apiUrl)) throw new UserError(`The API URL must start with https://, not "${apiUrl}".`)
  const token = (GH_TOKEN || GITHUB_TOKEN)?.trim()
  if (!token)
    throw new UserError(
      'Set GH_TOKEN or GITHUB_TOKEN: GitHub gives logs only to a token. With its own CLI, GH_TOKEN=$(gh auth token).'
    )
  return new Repository({ ...settings, token, apiUrl }, name)
}
