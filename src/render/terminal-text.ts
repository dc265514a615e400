import { styleText } from 'node:util'
import { plainSentence } from '../text/plain-text.ts'

export type Style = Parameters<typeof styleText>[0]
export type Paint = (style: Style, text: string) => string

export const painter =
  (colour: boolean): Paint =>
  (style, text) =>
    colour ? styleText(style, text, { validateStream: false }) : text

/** A titled block of lines. An empty section is left out. */
export const section = (title: string, lines: string[], paint: Paint): string[] =>
  lines.length > 0 ? ['', paint(['bold', 'underline'], title), ...lines] : []

export const items = (sentences: string[]): string[] => sentences.map(text => `  - ${plainSentence(text)}`)
