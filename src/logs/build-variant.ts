import { variantsIn } from '../model/variants.ts'

/** A variable in a step's `env:`, or an assignment or `-D` option in its script. */
const SETTING =
  /(?:^ {2}|\b|-D)(\w{0,40}(?:BUILD_?(?:VARIANT|TYPE|CONFIG|CONFIGURATION)|CONFIGURATION|SANITIZE|[AMT]SAN|UBSAN)\w{0,20})(?::\w+)?(?:=|: )["']?([\w.,;+-]{1,60})/gim
const HINT = /BUILD_?[VTC]|CONFIGURATION|SAN/i
const SWITCHED_ON = /^(?:1|on|true|yes)$/i
const SWITCHED_OFF = /^(?:0|off|false|no|none|default)$/i
/** These tune a sanitizer that may not be built in. */
const RUN_TIME_OPTION = /_(?:OPTIONS|PATH|SYMBOLIZER)/i

function variantsOfSetting(name: string, value: string): string[] {
  if (SWITCHED_OFF.test(value) || RUN_TIME_OPTION.test(name)) return []
  if (SWITCHED_ON.test(value)) return variantsIn(name, /SANITIZE/i.test(name))
  const known = variantsIn(value, /SANITIZE/i.test(name))
  // Projects also use "build type" for what started the run, so only this name may have values of their own.
  return known.length === 0 && /BUILD_?VARIANT$/i.test(name) ? [value.toLowerCase()] : known
}

/** The build variants that a step's script and variables ask for. */
export function variantsOfStep(header: string): string[] {
  if (!HINT.test(header)) return []
  return [...header.matchAll(SETTING)].flatMap(([, name = '', value = '']) => variantsOfSetting(name, value))
}
