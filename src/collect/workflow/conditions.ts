import { data, Evaluator, Lexer, Parser, type Expr } from '@actions/expressions'
import {
  Binary,
  ContextAccess,
  FunctionCall,
  Grouping,
  IndexAccess,
  Literal,
  Logical,
  Unary
} from '@actions/expressions/ast'
import type { Target } from '../../model/run.ts'

/** Works out the `if` of a job or a step, as far as the run's record tells. */

const CONTEXTS = 'github env vars job jobs steps runner secrets strategy matrix needs inputs'.split(' ')
const FUNCTIONS = ['always', 'cancelled', 'failure', 'success', 'hashFiles'].map(name => ({
  name,
  minArgs: 0,
  maxArgs: 255
}))
const COMPARES_TEXT = /^(?:contains|startsWith|endsWith)$/i

/** The properties of the `github` context that the record gives. It does not tell a tag from a branch, except the default one. */
function factsOf({ event, pull, branch, defaultBranch, repository }: Target): Map<string, string> {
  const facts = new Map([
    ['event_name', event],
    ['repository', repository]
  ])
  if (event === 'pull_request' && pull) facts.set('ref', `refs/pull/${pull}/merge`).set('ref_name', `${pull}/merge`)
  else if (event === 'push' && branch === defaultBranch)
    facts.set('ref', `refs/heads/${branch}`).set('ref_name', branch)
  return facts.has('ref') ? facts.set('ref_type', 'branch') : facts
}

function isKnown(part: Expr, facts: Map<string, string>): boolean {
  if (part instanceof Binary) return isKnown(part.left, facts) && isKnown(part.right, facts)
  if (part instanceof FunctionCall)
    return COMPARES_TEXT.test(part.functionName.lexeme) && part.args.every(arg => isKnown(arg, facts))
  if (!(part instanceof IndexAccess)) return part instanceof Literal
  const { expr, index } = part
  const isOfGithub = expr instanceof ContextAccess && expr.name.lexeme === 'github'
  return isOfGithub && index instanceof Literal && facts.has(index.literal.coerceString())
}

/** Undefined if it depends on anything but the facts. */
function truthOf(part: Expr, facts: Map<string, string>): boolean | undefined {
  if (part instanceof Grouping) return truthOf(part.group, facts)
  if (part instanceof Unary) {
    const truth = truthOf(part.expr, facts)
    return truth === undefined ? undefined : !truth
  }
  if (part instanceof Logical) {
    const decisive = part.operator.lexeme === '||'
    const truths = part.args.map(arg => truthOf(arg, facts))
    return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive
  }
  if (!isKnown(part, facts)) return undefined
  const github = new data.Dictionary(...[...facts].map(([key, value]) => ({ key, value: new data.StringData(value) })))
  const result = new Evaluator(part, new data.Dictionary({ key: 'github', value: github })).evaluate()
  return result instanceof data.BooleanData ? result.value : undefined
}

/** Whether a condition is false for this run, whatever its jobs do. It throws if the condition is not valid. */
export function isRuledOut(condition: string | undefined, run: Target | undefined): boolean {
  const text = condition?.replace(/^\$\{\{(.*)\}\}$/s, '$1')
  // With any text around an expression, even a line break, the condition is a string, which is always true.
  if (!run || !text || text.includes('${{')) return false
  return truthOf(new Parser(new Lexer(text).lex().tokens, CONTEXTS, FUNCTIONS).parse(), factsOf(run)) === false
}
