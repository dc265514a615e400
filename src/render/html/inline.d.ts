/** scripts/bundle.mjs builds the named script or style sheet for a browser, and gives the result as text. */
declare module 'inline:*' {
  const text: string
  export default text
}
