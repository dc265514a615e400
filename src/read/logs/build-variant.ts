import { isSanitizer, variantsIn } from './variant-names.ts'

/** A variable or input in a step's header, an assignment or `-D` option in its script, or an option with its value. */
const SETTING =
  /(?:^ {2}|(?<![\w-])(?:-D|--?)?)([a-z_][\w-]{0,60})(?:(?::\w{1,10})?=|: |(?<=--(?:preset|config|configuration|profile|variant|build-?(?:type|variant))) )["']?([\w.,;+-]{1,60})/gim
const HINT = /release|debug|relwith|minsize|[abhlmt]san|sanitize|variant/i
/** The names of settings whose value may be a build type. A value such as `debug` means other things elsewhere. */
const BUILD_TYPE = /(?:build[_-]?(?:type|mode)|variant|config(?:uration)?|preset|profile|flavou?r|compilation_mode)$/i
const SWITCHED_ON = /^(?:1|on|true|yes)$/i
const SWITCHED_OFF = /^(?:0|off|false|no|none|default)$/i
/** Settings such as `ASAN_OPTIONS` or a pull request's title. They may name a sanitizer without turning it on. */
const NO_BUILD_SETTING = /(?:^|[_-])(?:options|path|symbolizer|ref|branch|title|message|body|labels?|filter)(?:$|[_-])/i

function variantsOfSetting(name: string, value: string): string[] {
  if (SWITCHED_OFF.test(value) || NO_BUILD_SETTING.test(name)) return []
  const listsSanitizers = /sanitize/i.test(name)
  if (SWITCHED_ON.test(value)) return variantsIn(name, listsSanitizers).filter(isSanitizer)
  const known = variantsIn(value, listsSanitizers)
  if (!listsSanitizers && !BUILD_TYPE.test(name)) return isSanitizer(value.toLowerCase()) ? known : []
  // An unknown value counts only under the name "build variant". Some projects use "build type" for what started the
  // run.
  return known.length === 0 && /build[_-]?variant$/i.test(name) ? [value.toLowerCase()] : known
}

/** The build variants that a step's script, inputs and variables ask for. */
export function variantsOfStep(header: string): string[] {
  if (!HINT.test(header)) return []
  return [...header.matchAll(SETTING)].flatMap(([, name = '', value = '']) => variantsOfSetting(name, value))
}
