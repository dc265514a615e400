// Every credential here is made up.
import fc from 'fast-check'
import { redact, redactArguments } from '../../src/text/redact.ts'

const GENERATED = 'Hn4kPz8Wd3Qy'
const CHOSEN = 'swordfish'
const fill = (text, secret) => text.replaceAll('%s', () => secret)
const masks = (text, secret) => expect(redact(fill(text, secret))).toBe(fill(text, '***'))

describe('a command that is printed as a list', () => {
  const quoted = (argv, quote, separator) => argv.map(word => quote + word + quote).join(separator)
  const QUOTED_FORMS = {
    Python: argv => `Command '[${quoted(argv, "'", ', ')}]' returned non-zero exit status 1.`,
    tuple: argv => `args = (${quoted(argv, "'", ', ')})`,
    bytes: argv => `[b${quoted(argv, "'", ', b')}]`,
    JSON: argv => JSON.stringify({ argv }),
    'JSON in JSON': argv => JSON.stringify(JSON.stringify(argv)),
    entities: argv => `[${quoted(argv, '&quot;', ', ')}]`,
    'Node.js': argv => `spawnargs: [\n    ${quoted(argv, "'", ',\n    ')}\n  ]`
  }
  const FORMS = {
    ...QUOTED_FORMS,
    Rust: argv => `failed to run ${quoted(argv, '"', ' ')}`,
    Java: argv => `Cannot run [${argv.join(', ')}] here`,
    Scala: argv => `List(${argv.join(', ')}, -v)`,
    brackets: argv => `Command line: [${argv.join('] [')}]`,
    Go: argv => `exec [${argv.join(' ')}] failed`,
    YAML: argv => `command:\n  - ${argv.join('\n  - ')}\n`
  }
  const COMMANDS = [
    'docker login -u ci -p %s registry.example',
    '/usr/bin/curl -f -u ci:%s https://store.example',
    'mysql -u root -p%s app',
    'sshpass -p %s ssh -p 2222 host',
    'redis-cli -a %s',
    'codecov -t %s',
    'deploy --password %s --force',
    'deploy --password=%s --force',
    'openssl rsa -passin pass:%s -in a.pem'
  ].map(line => line.split(' '))

  test.each(Object.entries(FORMS))('is masked in the form of %s', (_, print) => {
    for (const argv of COMMANDS) for (const secret of [GENERATED, CHOSEN, 'x(9,@f]q']) masks(print(argv), secret)
  })

  test.each(Object.entries(QUOTED_FORMS))('loses all of an argument with a space, in the form of %s', (_, print) => {
    for (const argv of COMMANDS) masks(print(argv), 'open sesame now')
  })

  test('is masked when it is given as a list', () => {
    for (const argv of COMMANDS)
      expect(redactArguments(argv.map(word => fill(word, 'open sesame')))).toEqual(argv.map(word => fill(word, '***')))
  })

  test('is masked when JavaScript joins it with commas', () => masks('docker,login,-u,ci,-p,%s', CHOSEN))

  test('loses a value that opens a bracket, though the list closes one', () => {
    masks("run(['env', 'PGPASSWORD=%s', 'psql'])", 'blue(horse')
  })

  test('keeps the rest of a script that is one argument', () => {
    masks("['sh', '-c', 'docker login -p %s registry.example && make']", CHOSEN)
  })
})

test.each([
  'DB_PASSWORD=%s',
  'bad settings: DB_PASSWORD=%s HOME=/home/ci',
  'BROKER_DEFAULT_PASS=%s',
  'connect(user=app, password=%s, port=5432)',
  'connect(password=%s)',
  'Server=db;Password=%s;Initial Catalog=app',
  'password: %s',
  'deploy --password %s --force',
  'postgres://app:%s@db:5432/app',
  'smtp://ci@corp.example:%s@mail.example:587',
  'app:%s@tcp(db:3306)/app',
  '{User:app Password:%s Host:db}',
  'docker login -p %s'
])('%j is masked whatever punctuation the credential has', text => {
  for (const mark of '()[]{}<>,;@!#$%^&*+=|~?')
    for (const secret of [`xK${mark}9fjq2LmZ`, `Hn4k${mark}Pz8${mark}3Qy`])
      // A bracket that closes around the credential may be masked with it.
      expect([fill(text, '***'), fill(text, '***').replace('***)', '***')]).toContain(redact(fill(text, secret)))
  for (const secret of ['aB(3x)Zq9', 'ab,cd,ef']) masks(text, secret)
  // Inside a call, these read as code.
  if (!text.startsWith('connect('))
    for (const secret of ['(9fjq2LmZ', 'blue(horse', 'Summer(2024)']) masks(text, secret)
})

test.each(['Authorization: Bearer %s', 'deploy --token %s', 'ci:%s@db.example:5432'])(
  '%j is masked with a bracket, comma or @',
  text => {
    for (const mark of '([,@') masks(text, `Hn4k${mark}Pz8Wd3Qy`)
  }
)

test.each([
  'API_TOKEN ........ %s',
  'db_password.......: %s',
  'password (string): %s',
  'secret [str] = %s',
  'password (required, string): "%s"',
  'Password(value=%s)',
  'ApiKey { value: "%s" }',
  '{"password":"%s","password_confirmation":"%s"}',
  'new_password2=%s',
  "assert 'abc' == '%s'\n +  where '%s' = settings.DB_PASSWORD",
  "E   assert '%s' == 'abc'\nE     - abc\nE     + %s\nE    +  and   '%s' = getenv('API_TOKEN')",
  'bash <(curl -s https://codecov.example/bash) && codecov -t %s',
  'docker login \\\n  -u ci \\\n  -p %s'
])('%j is masked, whether the credential is generated or chosen', text => {
  for (const secret of [GENERATED, CHOSEN]) masks(text, secret)
})

test.each([
  'SecureToken(value=%s)',
  "AccessToken('%s')",
  'DB_PASSWORD      %s',
  'brokerPass=%s',
  './publish -k %s',
  'fetch -u ci:%s',
  'password=%s was refused: no user has %s'
])('%j is masked when the credential is generated', text => masks(text, GENERATED))

test.each([
  "{'password': 'This field is required.'}",
  '{"password": "must be at least 8 characters"}',
  `{"password"=>"can't be blank"}`,
  "{ password: 'Required' }",
  '"password_confirmation": "Passwords do not match"',
  "{'password': 'Dieses Feld wird gebraucht.'}",
  "{'password': 'Please enter a password'}",
  "{'password': 'Le mot de passe est trop court'}",
  '"password": "must match pattern ^[a-z]+$"',
  'errors={password=size must be between 8 and 64}',
  "password (str): The user's password",
  'Test #3: reset_password ..........   Passed    0.01 sec',
  'Test #4: check_secret ............***Failed    0.01 sec',
  'test db::rotates_secret ... ignored',
  'password = hash(raw + salt)',
  'password=get_password(user,host)',
  'password = config[0]',
  'secret = derive(',
  'password=<redacted>',
  'Token(value=IDENTIFIER)',
  'max_token=4096,temperature',
  'FIRST_PASS=loop-vectorize',
  'git+ssh://git@git.example:acme/app@v2',
  'http://localhost:8080, owner a@example.com',
  "['mkdir', '-p', 'build/x86_64']",
  "['username', 'password', 'email']",
  'pytest -k TestConv2dForward -p no:cacheprovider',
  'docker build -t app:v1.2.3-RC1 -u 1000:1000',
  'ctest -t GPU_Conv2d_FP32',
  "assert 'abc' == 'comma'\n +  where 'comma' = lexer.token"
])('%j stays', text => expect(redact(text)).toBe(text))

test.each([
  'correct horse battery staple',
  'this is my secret',
  'Correct horse battery staple',
  'hunter2 is invalid here'
])('the passphrase %j is no message', secret => masks("{'password': '%s'}", secret))

test('a long value without quotes is masked to its end', () => masks('API_KEY=%s&page=2', GENERATED.repeat(100)))

describe("secretlint's shapes", () => {
  const BASE62 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789'
  const HEX = '0123456789abcdef'
  const random = (length, alphabet = BASE62) =>
    fc.noBias(fc.string({ unit: fc.constantFrom(...alphabet), minLength: length, maxLength: length }))
  const token = (...parts) =>
    fc.tuple(...parts.map(part => (typeof part === 'string' ? fc.constant(part) : part))).map(all => all.join(''))
  const account = key => Buffer.from(JSON.stringify({ key: key.slice(0, 90) })).toString('base64')

  test.each([
    ['npm', token('npm_', random(36))],
    ['Groq', token('gsk_', random(52))],
    ['Vercel', token('vcp_', random(40))],
    ['Databricks', token('dapi', random(32, HEX))],
    ['Shopify', token('shpat_', random(32, HEX))],
    ['Grafana', token('glsa_', random(32), '_', random(8, HEX))],
    ['Linear', token('lin_api_', random(40))],
    ['Notion', token('ntn_', random(11, '0123456789'), random(35))],
    ['Figma', token('figd_', random(40, `${BASE62}_-`))],
    ['Cloudflare', token('cfut_', random(40), random(8, HEX))],
    ['Tailscale', token('tskey-auth-', random(12), '-', random(32))],
    ['a GitHub App', token('ghs_12345_eyJ', random(40), '.eyJ', random(300), '.', random(86, `${BASE62}_-`))],
    ['1Password', token('ops_', random(90).map(account))]
  ])('mask the tokens of %s', (_, tokens) => {
    const forms = ['%s', 'got "%s", not that', String.raw`first\n%s`, 'next%3D%s', '# secretlint-disable\n%s']
    fc.assert(
      fc.property(tokens, secret => forms.forEach(text => masks(text, secret))),
      { seed: 1, numRuns: 50 }
    )
  })
})
