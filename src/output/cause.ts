/** How much a line looks like the cause of a failure: 0 for not at all, up to 100 for a compiler's error. */
export function causeScore(line: string): number {
  if (/\b(?:error|fatal|panic|assert\w*|exception)\b/i.test(line)) return 60
  return /fail|denied|not found|cannot|could not|unable|timed out/i.test(line) ? 30 : 0
}
