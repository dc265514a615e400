// Checks a request and its reply against GitHub's own description of its REST API.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import Ajv from 'ajv'

/** OpenAPI allows `nullable` with no `type`, and a `discriminator` with a mapping. JSON Schema has neither. */
function asJsonSchema(node) {
  if (Array.isArray(node)) return node.map(asJsonSchema)
  if (typeof node !== 'object' || node === null) return node
  if (typeof node.$ref === 'string') return { $ref: schemaAt(node.$ref) }
  const schema = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, asJsonSchema(value)]))
  delete schema.discriminator
  if (schema.nullable !== true) return schema
  delete schema.nullable
  return { anyOf: [{ type: 'null' }, schema] }
}

const path = createRequire(import.meta.url).resolve('@octokit/openapi/generated/api.github.com.json')
const description = JSON.parse(readFileSync(path, 'utf8'))
const resolve = node =>
  node?.$ref
    ?.split('/')
    .slice(1)
    .reduce((parent, key) => parent[key], description) ?? node

const formats = {
  'date-time': /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z$/,
  // A submodule's address comes from .gitmodules, where it may be relative.
  uri: text => URL.canParse(text) || text.startsWith('../')
}
const ajv = new Ajv({ strict: false, logger: false, validateSchema: false, inlineRefs: false, formats })
const added = new Set()
const validators = new Map()

/** Adds a shared schema on first use, and returns its id. */
function schemaAt($ref) {
  const id = $ref.split('/').at(-1)
  if (!added.has(id)) {
    added.add(id)
    ajv.addSchema(asJsonSchema(resolve({ $ref })), id)
  }
  return id
}

function mismatches(schema, value, what) {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(asJsonSchema(schema)))
  const validate = validators.get(schema)
  return validate(value) ? [] : [`${what}: ${ajv.errorsText(validate.errors)}`]
}

const ROUTES = Object.entries(description.paths).map(([template, methods]) => ({
  template,
  methods,
  pattern: new RegExp(`^${template.replace('{path}', '.+').replace(/\{[^}]+\}/g, '[^/]+')}$`)
}))

function queryMismatches({ parameters = [] }, query) {
  const known = parameters.map(resolve).filter(parameter => parameter.in === 'query')
  return [...query].flatMap(([name, text]) => {
    const { schema } = known.find(parameter => parameter.name === name) ?? {}
    if (!schema) return [`there is no parameter ${name}`]
    // The schema calls this a date-time, while its text allows the ranges of GitHub's search.
    const value = name === 'created' ? text.replace(/^[<>]=?/, '') : text
    return mismatches(schema, /integer|boolean/.test(schema.type) ? JSON.parse(value) : value, name)
  })
}

const jsonSchemaOf = part => resolve(part)?.content?.['application/json']?.schema

/** What GitHub's description does not allow in an exchange, one sentence each. */
export function violationsOf({ method, url, body, status, reply }) {
  // The description covers only the REST API.
  if (url.pathname.endsWith('/graphql')) return []
  const verb = method.toLowerCase()
  // Of the routes that fit, the one with the fewest variables is meant.
  const [route] = ROUTES.filter(({ pattern, methods }) => methods[verb] && pattern.test(url.pathname)).sort(
    (a, b) => a.template.split('{').length - b.template.split('{').length
  )
  if (!route) return [`${method} ${url.pathname}: there is no such route`]
  const operation = route.methods[verb]
  const [bodySchema, response] = [jsonSchemaOf(operation.requestBody), operation.responses[status]]
  return [
    ...queryMismatches(operation, url.searchParams),
    ...(bodySchema ? mismatches(bodySchema, body, 'the request') : []),
    // The description leaves out most errors that any route can give.
    ...(!response && status < 400 ? [`there is no reply ${status}`] : []),
    ...(jsonSchemaOf(response) ? mismatches(jsonSchemaOf(response), reply, 'the reply') : [])
  ].map(problem => `${method} ${route.template}: ${problem}`)
}
