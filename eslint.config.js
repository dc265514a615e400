import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import ts from 'typescript-eslint'

/** Data flows one way: each folder of src/ may import from these others only. */
const LAYERS = {
  model: [],
  settings: ['model'],
  github: ['model'],
  sources: ['model', 'github'],
  logs: ['model'],
  reports: ['model', 'logs'],
  evidence: ['model'],
  history: ['model', 'evidence'],
  collect: ['model', 'sources', 'logs', 'reports', 'evidence', 'history'],
  verdicts: ['model', 'evidence', 'history'],
  render: ['model'],
  publish: ['model', 'github']
}
const PURE = ['model', 'evidence', 'history', 'verdicts', 'render']
const FOLDERS = [...Object.keys(LAYERS), 'action', 'commands']
const MAY_USE_TOOLKIT = ['action', 'github', 'publish']

const forbid = (folder, bans) => ({
  files: [`src/${folder}/**/*.ts`],
  rules: {
    'no-restricted-imports': ['error', { patterns: bans.map(([regex, message]) => ({ regex, message })) }],
    'no-restricted-syntax': [
      'error',
      ...bans.map(([regex, message]) => ({
        selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\x2f')}/]`,
        message
      }))
    ]
  }
})

const layerRules = FOLDERS.map(folder => {
  const allowed = LAYERS[folder] ?? Object.keys(LAYERS)
  const others = FOLDERS.filter(other => other !== folder && !allowed.includes(other))
  const above = LAYERS[folder] ? '|pipeline' : ''
  return forbid(folder, [
    [
      `^([.][.]/)+(${others.join('|')}${above})[/.]`,
      `${folder}/ may import only from: ${allowed.join(', ') || 'nothing'}.`
    ],
    ...(PURE.includes(folder)
      ? [['^node:(fs|net|https?|child_process|os)', `${folder}/ is pure and does no I/O.`]]
      : []),
    ...(MAY_USE_TOOLKIT.includes(folder) ? [] : [['^@actions/', 'The command must not load the Actions toolkit.']])
  ])
})

export default defineConfig(
  { ignores: ['dist', 'coverage', '.ci/cache'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['__tests__/**'], languageOptions: { globals: { ...globals.jest, ...globals.browser } } },
  {
    files: ['src/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] }
  },
  layerRules
)
