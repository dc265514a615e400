import { readFileSync } from 'node:fs'
import { dirname, relative, resolve } from 'node:path'
import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript'
import ts from 'typescript-eslint'

/** Data flows one way: each folder of src/ may import from these others only. */
const FACTS = ['model', 'text', 'read']
const LAYERS = {
  model: [],
  text: ['model'],
  github: ['model', 'text'],
  read: ['model', 'text'],
  judge: FACTS,
  trends: [...FACTS, 'judge'],
  collect: [...FACTS, 'judge', 'trends', 'github'],
  live: [...FACTS, 'judge', 'trends', 'collect'],
  render: ['model', 'text', 'judge']
}
const PURE = ['model', 'text', 'read', 'judge', 'trends', 'render']
const FOLDERS = [...Object.keys(LAYERS), 'action', 'cli']
const MAY_USE_TOOLKIT = ['action', 'github']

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
  const above = LAYERS[folder] ? '|(history-)?pipeline[.]|run-report[.]|keep-tickets[.]' : ''
  return forbid(folder, [
    [
      `^([.][.]/)+((${others.join('|')})/${above})`,
      `${folder}/ may import only from: ${allowed.join(', ') || 'nothing'}.`
    ],
    ...(PURE.includes(folder)
      ? [['^node:(fs|net|https?|child_process|os)', `${folder}/ is pure and does no I/O.`]]
      : []),
    ...(MAY_USE_TOOLKIT.includes(folder)
      ? []
      : [['^@actions/(?!expressions)', 'The command must not load the Actions toolkit.']])
  ])
})

const TOOL_NAMES =
  /(?<![a-z])(?:gtest|googletest|ctest|pytest|catch2|migraphx|lit|jest|vitest|mocha|playwright|bats|nextest|unittest|surefire|gradle|rspec|minitest|phpunit|bazel|meson|doctest|boost\.test|rocm|therock|gfx)(?![a-z])/gi
/** Tables of what any program may print, whose rows name the programs. There may be five at most. */
const MAY_NAME_TOOLS = [
  'read/console/signatures',
  'read/console/locations',
  'read/logs/outage',
  'read/logs/facts',
  'collect/runs/artifact-choice'
]

/** Knowledge of a test tool or of ROCm lives in its own folder, so no other code or comment names one. */
const noToolNames = {
  create: context => ({
    Program() {
      const { sourceCode } = context
      for (const { 0: name, index } of sourceCode.text.matchAll(TOOL_NAMES))
        context.report({
          loc: sourceCode.getLocFromIndex(index),
          message: `Only read/tools/, read/reports/ and read/profiles/ may name ${name}. Ask the tool or the profile through its interface.`
        })
    }
  })
}

const imports = new Map()

/** The project's modules that a file imports, also those that give it only types. */
function importsOf(file) {
  if (!imports.has(file)) {
    const paths = typescript.preProcessFile(readFileSync(file, 'utf8')).importedFiles.map(({ fileName }) => fileName)
    imports.set(
      file,
      paths.filter(path => path.startsWith('.')).map(path => resolve(dirname(file), path))
    )
  }
  return imports.get(file)
}

/** The import plugins pass over imports of types, which hide the flow just as much. */
const noImportCycle = {
  create: context => ({
    Program(node) {
      const routes = new Map(importsOf(context.filename).map(file => [file, [file]]))
      for (const [file, route] of routes)
        for (const next of importsOf(file)) if (!routes.has(next)) routes.set(next, [...route, next])
      const cycle = routes.get(context.filename)?.map(file => relative('src', file))
      if (cycle) context.report({ node, message: `This file imports itself, through ${cycle.join(' → ')}.` })
    }
  })
}

const LONGEST_PATTERN = 200

/** A selector of `no-restricted-syntax` could not measure a template that has substitutions. */
const noLongPattern = {
  create: context => ({
    'Literal[regex], TaggedTemplateExpression[tag.property.name="raw"] > TemplateLiteral'(node) {
      if (context.sourceCode.getText(node).length > LONGEST_PATTERN)
        context.report({
          node,
          message: `This pattern has over ${LONGEST_PATTERN} characters. Write it as parts with examples: see text/any-of.ts.`
        })
    }
  })
}

export default defineConfig(
  { ignores: ['dist', 'coverage', '.ci/cache', '__tests__/fixtures'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['__tests__/**'], languageOptions: { globals: { ...globals.jest, ...globals.browser } } },
  {
    files: ['src/**/*.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] }
  },
  layerRules,
  {
    files: ['src/**/*.ts'],
    plugins: {
      layout: {
        rules: { 'no-tool-names': noToolNames, 'no-import-cycle': noImportCycle, 'no-long-pattern': noLongPattern }
      }
    },
    rules: { 'layout/no-import-cycle': 'error', 'layout/no-long-pattern': 'error' }
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/read/{tools,reports,profiles}/**', ...MAY_NAME_TOOLS.map(file => `src/${file}.ts`)],
    rules: { 'layout/no-tool-names': 'error' }
  },
  {
    files: ['src/**/*.ts'],
    // These say nothing of what a variable holds.
    rules: { 'id-denylist': ['error', 'one', 'own'] }
  }
)
