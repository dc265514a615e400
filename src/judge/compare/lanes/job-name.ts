import { unique } from '../../../model/collections.ts'
import { PROFILES } from '../../../read/profiles/index.ts'
import { machineIn, withoutMachine, type Machine } from './machine.ts'
import { TIER } from './tier.ts'

/** What a job's name says, without the parts that change from run to run. */
export interface JobName {
  machine: Machine
  /** Its compiler, build type, language version and the like. Jobs that differ here are never one lane. */
  settings: string
  /** The projects that the change touched, if the name lists them. */
  projects: Set<string>
  pool: string
  /** The words in brackets, which are the values of a matrix. */
  values: Set<string>
  /** The other words of the job's own title. */
  title: Set<string>
  /** The words of both kinds, and those of the jobs that called its workflow, which come before the last ` / `. */
  words: Set<string>
}

const wholeWords = (...patterns: RegExp[]): RegExp =>
  new RegExp(`(?<![a-z\\d])(?:${patterns.map(({ source }) => source).join('|')})(?![a-z\\d])`, 'g')

const SETTINGS = wholeWords(
  /(?:gcc|g\+\+|(?:apple|amd)?clang(?:\+\+|-cl)?|msvc|vs|ic[cx]|nvcc|hipcc|mingw|xcode)(?:[ _-]?\d{1,4}(?:\.\d+)*)?/,
  /gnu|intel|oneapi|nvhpc|gfortran|flang|openmpi|mpich/,
  /debug|dbg|relwithdebinfo|minsizerel|(?:hw)?[atm]san|ubsan|sanitizers?|valgrind|coverage|static|shared|lto|musl/,
  /(?:c?python|py|pypy|cp|node(?:js)?|java|jdk|go|ruby|php|dotnet|net|c\+\+|cxx|cuda|cu)[ _-]?\d{1,3}(?:\.\d{1,3})*t?/,
  /rust[ _-]?(?:stable|beta|nightly)/,
  /chrom(?:e|ium)|firefox|webkit|safari|postgres(?:ql)?|mysql|mariadb|sqlite/
)
/** A nightly's version such as 7.11.0a20261119, a date, a commit or a run's number. */
const BUILD_STAMP = wholeWords(
  /(?:v?\d{1,4}(?:\.\d{1,4}){1,3}(?:a|b|rc|\.?dev|-(?:nightly|dev)\.?|[.+]))?20\d\d-?[01]\d-?[0-3]\d\d{0,6}/,
  /(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])[\da-f]{7,40}/,
  /#\d{3,}/
)
/** The same, where the version follows the product's name with no space. */
const JOINED_STAMP = /(?<=[a-z])\d{1,4}(?:\.\d{1,4}){1,3}(?:a|b|rc|\.?dev)20\d{6}/g
/** A runner's label, such as linux-1gpu-east or ubuntu-22.04-16core. */
const POOL =
  /^(?=(?:linux|windows|ubuntu|macos|azure|aws|gcp)[-.].*(?:gpu|\dx?large|\d-?cores?|vcpu|scale)|.*[-.](?:runners?|pool)\b|pool-)[\w.-]+$/
/** A list as a script joins it. GitHub itself puts a space after each comma. */
const JOINED_LIST = /(?<![\w/-])[a-z][\w/-]*(?:,[a-z][\w/-]*)+/
/** Words that say when a job runs, or that any job could have. In brackets they may be a toolchain or a build type. */
const PLAIN_WORDS = /^(?:tests?|testing|suite|ci|run|jobs?|pr|pull|request|push|on|and|for|nightly|daily|weekly)$/
const BRACKETS = /[([]([^()[\]]*)[)\]]/g
const LONGEST_NAME = 1000

const wordsOf = (text: string): string[] =>
  (withoutMachine(text).match(/[\p{L}\d+#]+(?:\.\d+)*/gu) ?? []).filter(word => !TIER.test(word))
const outsideBrackets = (text: string): Set<string> =>
  new Set(wordsOf(text.replace(BRACKETS, ' ')).filter(word => !PLAIN_WORDS.test(word)))

/** The compiler, build type, language version and the like that a text names, in one spelling. */
export function settingsIn(text: string): string {
  const named = text.toLowerCase().match(SETTINGS) ?? []
  return unique(named.map(setting => setting.replace(/[ _-]/g, '').replace(/^c?python/, 'py')))
    .sort()
    .join()
}

/** Whether a name says what the job does apart from its list of projects. */
export const saysItsWork = ({ title }: JobName): boolean => [...title].some(word => word !== 'build')

export function parseJobName(lane: string): JobName {
  const name = lane.slice(0, LONGEST_NAME).toLowerCase()
  const machine = machineIn(name)
  const namings = PROFILES.map(({ jobNames }) => jobNames)
  const list = [...namings.map(naming => naming.changedProjects), JOINED_LIST]
    .map(pattern => pattern.exec(name))
    .find(Boolean)
  const unlisted = list ? name.slice(0, list.index) + name.slice(list.index + list[0].length) : name
  // A pool with GPUs of an unknown kind may be what tells two lanes apart.
  const pools = unlisted
    .split(/[^\w.-]+/)
    .filter(part => POOL.test(part) && (machine.gpus.length > 0 || !/gpu/.test(part)))

  const changing = [...pools, ...namings.map(({ filler }) => filler), SETTINGS, JOINED_STAMP, BUILD_STAMP]
  const rest = changing.reduce<string>((text, part) => text.replaceAll(part, ' '), unlisted)
  const titleAt = Math.max(0, rest.replace(BRACKETS, match => ' '.repeat(match.length)).lastIndexOf(' / '))
  const values = new Set([...rest.matchAll(BRACKETS)].flatMap(([, inside = '']) => wordsOf(inside)))
  const [callers, title] = [outsideBrackets(rest.slice(0, titleAt)), outsideBrackets(rest.slice(titleAt))]
  return {
    machine,
    settings: settingsIn(name),
    projects: new Set(list?.[0].split(',').map(project => project.trim())),
    pool: pools.join(),
    values,
    title,
    words: new Set([...values, ...title, ...callers])
  }
}

/** Equal for the names that one job has from run to run: it lacks a nightly's version, a date, a commit and the changed projects. */
export function steadyNameOf(job: string): string {
  const name = job.slice(0, LONGEST_NAME).toLowerCase()
  const listsProjects = PROFILES.map(({ jobNames }) => jobNames.changedProjects).find(pattern => pattern.test(name))
  const unlisted = listsProjects && saysItsWork(parseJobName(name)) ? name.replace(listsProjects, settingsIn) : name
  return unlisted.replace(JOINED_STAMP, '').replace(BUILD_STAMP, '')
}
