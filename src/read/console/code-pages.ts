/**
 * Windows PowerShell reads a program's UTF-8 in the console's code page, so a log that it saves has three characters in
 * place of each symbol, such as the ticks and arrows of test tools. For each code page, these are the character for a
 * symbol's first byte and those for the bytes 0x80 to 0xBF.
 */
const CODE_PAGES: Record<string, string> = {
  Γ: 'ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐',
  Ô: 'ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐'
}
const SYMBOL_FIRST_BYTE = 0xe2
const GARBLED = new RegExp(
  Object.entries(CODE_PAGES)
    .map(([first, others]) => `${first}[${others}]{2}`)
    .join('|'),
  'g'
)

/** Restores the symbols that were read in code page 437 or 850. */
export function withSymbolsRestored(text: string): string {
  if (!Object.keys(CODE_PAGES).some(first => text.includes(first))) return text
  return text.replace(GARBLED, garbled => {
    const others = CODE_PAGES[garbled.charAt(0)] ?? ''
    const bytes = [1, 2].map(at => 0x80 + others.indexOf(garbled.charAt(at)))
    return Buffer.from([SYMBOL_FIRST_BYTE, ...bytes]).toString()
  })
}
