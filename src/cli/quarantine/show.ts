import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { groupBy, unique } from '../../model/collections.ts'
import type { Effect, Refusal } from '../../model/quarantine-list.ts'
import type { YamlFile } from '../../read/profiles/profile.ts'
import { DEFAULT_CONFIG_PATH } from '../../read/settings/settings.ts'
import { renderJson } from '../../render/json.ts'
import { count, list } from '../../text/phrases.ts'
import { shellWord } from '../../text/plain-text.ts'
import { print, tell } from '../console.ts'
import type { Result, Siblings } from './result.ts'

/** Only the diff goes to standard output, so that it can be applied as a patch. */

const MOST_NAMES = 20

const diffOf = ({ path, text }: YamlFile, edited: string): string =>
  edited === text
    ? ''
    : createTwoFilesPatch(path, path, text, edited, undefined, undefined, { headerOptions: FILE_HEADERS_ONLY })

function tellTests(title: (tests: string) => string, tests: string[] = []): void {
  if (tests.length === 0) return
  const more = tests.length > MOST_NAMES ? [`and ${count(tests.length - MOST_NAMES, 'other')}; --json lists them`] : []
  tell([`${title(count(tests.length, 'test'))}:`, ...tests.slice(0, MOST_NAMES), ...more].join('\n  '))
}

function tellEffects(effects: Effect[]): void {
  for (const alike of groupBy(effects, ({ gpu, os, stopped, started }) =>
    [gpu, os, stopped, started].join('\n')
  ).values()) {
    const [{ gpu, os, stopped, started }] = alike
    const place = `on ${gpu}, ${os}, in ${list(
      alike.map(({ category }) => category),
      10
    )}`
    tellTests(tests => `Stops ${tests} ${place}`, stopped)
    tellTests(tests => `Starts ${tests} ${place}`, started)
  }
}

function tellRefusals(refusals: Refusal[]): void {
  for (const [why, refused] of groupBy(refusals, refusal => refusal.why))
    tell(
      `Not quarantined, because ${why}: ${list(
        refused.map(({ test }) => test),
        5
      )}`
    )
}

function tellSiblings({ test, pattern, tests }: Siblings): void {
  const seen = tests.length > 0 ? ` The logs name ${list(tests, 5)}.` : ''
  tell(`${test} hung, and a sibling may hang next. To set them aside too, give --test ${shellWord(pattern)}.${seen}`)
}

const distinct = (refusals: Refusal[]): Refusal[] => [
  ...new Map(refusals.map(refusal => [`${refusal.test}\n${refusal.why}`, refusal])).values()
]

export function showJson(file: YamlFile, result: Result, written: boolean): void {
  const { text, effects, excused = [], noLongerExcused = [], refusals, instead, siblings = [], notes } = result
  const edit = { file: file.path, written, diff: diffOf(file, text), effects, excused, noLongerExcused }
  print(renderJson({ ...edit, leftAlone: distinct(refusals), instead, siblings, notes: unique(notes) }))
}

/** `whyUnchanged` is a sentence for a result that changes nothing. */
export function showText(file: YamlFile, result: Result, written: boolean, whyUnchanged: string): void {
  const diff = diffOf(file, result.text)
  print(diff)
  tellEffects(result.effects)
  tellTests(tests => `Excuses the recorded failures of ${tests}`, result.excused)
  tellTests(tests => `No longer excuses ${tests}`, result.noLongerExcused)
  tellRefusals(distinct(result.refusals))
  if (result.instead) tell(`To keep it running, excused, add this to ${DEFAULT_CONFIG_PATH}:\n${result.instead}`)
  result.siblings?.forEach(tellSiblings)
  if (!diff) return tell(`${file.path} is unchanged. ${whyUnchanged}`.trim())
  result.notes.forEach(note => tell(note))
  tell(written ? `Wrote ${file.path}.` : 'Nothing was written. Add --write to make this edit.')
}
