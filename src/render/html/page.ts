export const renderReportPage = (_: unknown): string => {
  throw new Error('not built')
}
