// Every credential here is made up.
import { redact } from '../../src/text/redact.ts'
import { COMMAND_PLACES } from '../../src/text/secrets/commands.ts'
import { PLACES } from '../../src/text/secrets/places.ts'
import { TOKENS } from '../../src/text/secrets/tokens.ts'

const madeUp = length => 'q7Rk2Wm9Xz4B'.repeat(20).slice(0, length)
const SECRET = madeUp(22)
const masks = (text, secret) => expect(redact(text.replaceAll('%s', secret))).toBe(text.replaceAll('%s', '***'))

test.each(TOKENS)('a token of $service is masked wherever it stands', ({ example: [start, length] }) => {
  for (const text of ['%s', 'got "%s", not that', String.raw`first\n%s`]) masks(text, start + madeUp(length))
})

test.each([...PLACES, ...COMMAND_PLACES])('$example is masked', ({ example }) => masks(example, SECRET))

test.each([
  "password   = '%s'",
  "token = b'%s'",
  String.raw`{\"password\":\"%s\"}`,
  '{"client_secret": "%s", "id": 7}',
  '{&quot;apiKey&quot;:&quot;%s&quot;}',
  '  db_password: %s',
  'spring.datasource.password=%s',
  'export AWS_SECRET_ACCESS_KEY=%s',
  'SECRET_KEY_BASE=%s',
  'DATADOG_APP_KEY=%s',
  'AZURE_DEVOPS_PAT=%s',
  'SMTP_PASS=%s',
  'PGPASSWORD=%s psql',
  'TEST_DB_PASSWORD=%s',
  "environ({'HOME': '/home/ci', 'SONAR_TOKEN': '%s'})",
  "os.environ['API_KEY'] = '%s'",
  "[('X-Api-Key', '%s')]",
  ':password => "%s"',
  'password: str = "%s"',
  "assert token == '%s'",
  'connect(user=app, password=%s)',
  'mysql --password %s -h db',
  'deploy --token=%s --force',
  'deploy --api-key "%s"',
  "Command '['deploy', '--token', '%s']' returned 1",
  'java -Dsonar.token=%s',
  'keytool -storepass %s -list',
  'sshpass -p %s ssh -p 22 host',
  'redis-cli -h db -a %s ping',
  'Data Source=db;User Id=app;Pwd=%s;',
  'AccountName=a;AccountKey=%s;EndpointSuffix=b',
  'redis://:%s@cache:6379',
  'postgres://app:%s@db/app and mysql://app:%s@db/app',
  'https://api.example/v1?access_token=%s&page=2',
  'Authorization: Bearer %s',
  'Proxy-Authorization: token %s',
  'X-Auth-Token: %s',
  'PASS=%s',
  'password: |\n  %s',
  "Settings(db_password=SecretStr('%s'))",
  "cookies={'visit': '%s'}",
  'client_secret%3D%s',
  'auth_token\t%s',
  'stripeKey: "%s"',
  'connect.sid=%s',
  "test_password = '%s'",
  'key: %s',
  'DB_PW=%s',
  'openssl rsa -passin pass:%s',
  'x-api-key:%s',
  '{"user":"app","pass":"%s"}',
  'PRIVATE-TOKEN: %s',
  'Set-Cookie: sid=%s; Path=/; HttpOnly',
  '//registry.example/:_authToken=%s',
  '{"auths":{"registry.example":{"auth":"%s"}}}',
  '<password>%s</password>',
  '<add key="ClearTextPassword" value="%s" />',
  '- name: DB_PASSWORD\n  value: %s',
  'client-key-data: %s',
  'machine git.example\n  login deploy\n  password %s',
  'https://discord.com/api/webhooks/%s',
  'the token is %s',
  'Invalid API key: %s',
  'aws_secret_access_key = %s',
  'password:\n  %s',
  'db_password:\n    "%s"\n  port: 5432',
  'OAuth oauth_nonce="1", oauth_signature="%s"',
  'Stripe-Signature: t=1492774577,v1=%s',
  'Authorization: Digest username="app", response="%s"',
  '"private_key_id": "%s"',
  'hmac_key=%s',
  '"x-api-key": ["%s"]',
  'map[X-Api-Key:[%s]]',
  '["password"]=>\n  string(22) "%s"',
  'PASSWORD = """%s"""',
  '<Password><![CDATA[%s]]></Password>',
  '| password | %s |',
  'JWT_SECRET -> %s',
  'Incorrect API key provided: %s',
  'unzip -P %s a.zip',
  '7z x -p%s a.7z',
  'htpasswd -b users app %s',
  'signtool sign /f a.pfx /p %s a.exe',
  'ConvertTo-SecureString "%s" -AsPlainText',
  'user=app pass=%s',
  'config.secret_key_base # => "%s"',
  'client.token() // -> %s',
  'grant_type=saml2-bearer&assertion=%s',
  'code_verifier=%s&state=1',
  'SAMLResponse=%s&RelayState=1',
  'cargo login %s',
  'DB_CREDS=%s',
  'psk="%s"',
  'const API_TOKEN: &str = "%s";',
  'var password string = "%s"',
  'char password[] = "%s";',
  'DB_PASSWORD ?= %s',
  'password <- "%s"',
  "'password' => string '%s' (length=22)",
  '<property name="db.password">%s</property>',
  '<key>API_TOKEN</key>\n  <string>%s</string>',
  '{"ParameterKey":"DbPassword","ParameterValue":"%s"}',
  '{"name":"DB_PASSWORD","value":"%s"}',
  'Content-Disposition: form-data; name="password"\r\n\r\n%s\r\n',
  String.raw`password\u003d%s`,
  '&#34;password&#34;:&#34;%s&#34;',
  '%22password%22%3A%22%s%22%7D'
])('%j is masked', text => masks(text, SECRET))

test.each([
  `ENV['SOME_TOKEN'] # => "%s"`,
  'ENV.fetch("DB_PASSWORD", nil) #=> "%s"',
  'ENV["SOME_TOKEN"]\n# => "%s"',
  "process.env.API_KEY // => '%s'",
  'assert os.getenv("API_TOKEN") == "%s"',
  'client_id=app&client_assertion=%s&scope=read',
  '{"clientAssertion": "%s"}',
  String.raw`net use \\host\share /user:CORP\name %s`,
  String.raw`net use Z: \\host\share /USER:name %s /persistent:no`,
  String.raw`net use /user:name Z: \\host\share %s`,
  String.raw`NET.EXE USE * "\\host\my share" "%s" /user:"a name"`,
  String.raw`Command 'net use Z: \\\\host\\share %s /user:name' failed`,
  'net user deploy %s /add',
  String.raw`psexec \\host -u app -p %s cmd`,
  '{"Pass": "%s"}',
  String.raw`{\"pass\":\"%s\"}`,
  'security import a.p12 -k build.keychain -P %s',
  'openssl enc -aes-256-cbc -k %s -in a',
  'zip -r -P %s a.zip b',
  'mosquitto_pub -h broker -u app -P %s -t news',
  'rabbitmqctl add_user app %s',
  'gh secret set DEPLOY --body "%s"',
  'lftp -u app,%s ftp.example',
  'echo %s | sudo -S make install',
  "echo '%s' | chpasswd",
  'smtp.login("app@example.com", "%s")'
])('%j is masked, whether the credential is generated or chosen', text => {
  for (const secret of [SECRET, 'swordfish', 'Tr0ub4dor!']) masks(text, secret)
})

test.each([
  [String.raw`net use Z: \\host\share "%s" /user:name`, 'two words'],
  ['password=%s', 'hunter'],
  ['password: %s', 'letmein'],
  ['password=%s', 'correct.horse'],
  ['token=%s', 'not-a-real-token-at-all'],
  ['"password": "%s"', 'two words'],
  ['"password": "%s"', String.raw`a\"b#c`],
  ['DB_PASSWORD=%s', 'p@ss&w0rd!'],
  ['login --password %s now', 'swordfish'],
  ['postgres://app:%s@db:5432/app', 'a/b@c#d'],
  ['cannot reach app:%s@db.example:5432', 'hunter'],
  ['app:%s@10.0.0.1/shop', 'p@ss1'],
  ['-Dsonar.login=%s', '0a1b2c3d4e'.repeat(4)],
  ['Authorization: Basic %s', 'dXNlcjpwYXNz']
])('%j is masked when the credential is %j', masks)

test.each([
  ['as it is', '', '\n'],
  ['with escaped line breaks', '', String.raw`\n`],
  ['behind a prefix', 'E       ', '\n'],
  ['on one line', '', ' ']
])('a private key is masked %s', (_, prefix, lineBreak) => {
  const key = body =>
    ['-----BEGIN RSA PRIVATE KEY-----', ...body, '-----END RSA PRIVATE KEY-----', 'was refused']
      .map(line => prefix + line)
      .join(lineBreak)
  expect(redact(key([madeUp(64), madeUp(64), 'Zm9v==']))).toBe(key(['***', '***', '***']))
})

test('a private key that lost its first or last line is masked', () => {
  masks('%s\n-----END PRIVATE KEY-----', madeUp(64))
  masks('-----BEGIN OPENSSH PRIVATE KEY-----\n%s\n%s', madeUp(70))
})

test.each([
  'expected token IDENTIFIER, got RIGHT_PAREN at offset 12',
  'unexpected token: RIGHT_PAREN',
  "Token(type=NUMBER, token='semicolon')",
  'unexpected token: uint32_t',
  'missing API key: KILN_API_KEY',
  'next_token = tokenizer.advance()',
  'max_tokens=4096, eos_token_id=50256, pad_token=<pad>',
  'password: must be at least 8 characters',
  'password: required',
  'password:\n  type: string\n  minLength: 8',
  '{"password":["This field is required."]}',
  'secret: db-creds not found',
  'token: 2026-01-01T10:00:00Z expired',
  'time_to_first_token=1234.56ms',
  'signature: (Ljava/lang/String;I)V',
  'password authentication failed for user "app"',
  'password = self.password',
  'secret = os.getenv("SECRET")',
  'token: ${{ secrets.GITHUB_TOKEN }}',
  'GITHUB_TOKEN=***',
  'password=None',
  'id-token: write',
  '-Dsonar.login=admin',
  'node:bookworm@sha256:12345ab',
  'npm:left-pad@1.3.0',
  'mailto:ci@example.com',
  'git@git.example:22/app.git',
  'PWD=/home/ci/work',
  'PASSWORD_FILE=/run/secrets/db1',
  'docker login --password-stdin registry.example',
  'tests/test_auth.py::test_reset_password PASSED',
  'test_reset_password: FAILED',
  'auth::token::refreshes_after_60s',
  'PASS: LLVM :: CodeGen/AMDGPU/pass1.ll',
  'llc -run-pass=si-fold-operands -mcpu=gfx1100',
  '--- PASS: TestCommandType2IsAllowed (0.00s)',
  'Untagged: example/test-auth:3.0.0-dev.20220615',
  'rustc --crate-name cookie -C metadata=c03819b6469511a0',
  "ENV['SOME_TOKEN'] # => nil",
  `ENV['HOME'] # => "/home/ci"`,
  'lexer.next_token # => "semicolon"',
  'user.password # => raises an error',
  'check(password) # => "too short"',
  'assert strength(password) == "weak"',
  'Failure in get("password"): timeout',
  'client_assertion_type=urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
  'client_assertion: must be signed',
  'test_client_assertion FAILED',
  String.raw`net use Z: \\host\share /user:name /persistent:no`,
  String.raw`net use Z: \\host\share * /user:name`,
  String.raw`net use Z: \\host\share $env:PASS /user:name`,
  String.raw`net use Z: \\host\share 2>&1`,
  String.raw`net use Z: \\host\share returned error 53`,
  String.raw`'net use Z: \\host\share' exited with 2`,
  'net use Z: /delete',
  'net user deploy /add',
  '{"pass": 12, "fail": 1}',
  '{"pass": true}',
  ...['ok', 'passed', 'success', '120/150', '99.50%', 'loop-vectorize', 'InstCombine'].map(
    word => `{"Pass": "${word}"}`
  ),
  ...['TestSums2', 'test_sums[2]', 'Cart.Sums2', 'cart::sums_2', 'adds 2 numbers'].map(name => `{"pass": "${name}"}`),
  '{"pass": "TestCommand2IsAllowed3"}',
  '{"compass": "north-by-2"}',
  '<testcase name="checks_the_password">slow</testcase>',
  '<label for="password">Password</label>',
  'rabbitmqctl add_user app failed with code 70',
  'security unlock-keychain -p "$KEYCHAIN_PASSWORD" build.keychain',
  'credit=1234567890abcdef12',
  'KeyError: 3f2a9c1b7d4e8f60',
  'cache key: linux-x64-3f2a9c1b7d4e8f60',
  'Authorization: required',
  'Bearer authentication is not supported',
  'http://localhost:8080/users/a@example.com',
  'ssh://git@git.example/app.git',
  'mkdir -p build && mysql -u root -p',
  'task-runner-handles-cancelled-jobs-well',
  'commit 3f2a9c1b7d4e8f603f2a9c1b7d4e8f603f2a9c1b'
])('%j stays', text => expect(redact(text)).toBe(text))

test('masking twice changes nothing more', () => {
  for (const { example } of [...PLACES, ...COMMAND_PLACES]) {
    const once = redact(example.replace('%s', SECRET))
    expect(redact(once)).toBe(once)
  }
})

test.each([
  ...['token', 'token=', 'key ', 'password="', '://a:', 'cookie =', 'curl ', 'login ', '-eyJ', 'sk-', 'a', '= '],
  ...['-----BEGIN PRIVATE KEY-----', 'secret>', 'ldapadd ', 'Digest ', 'user=', 'key:\n ', 'password\n '],
  ...['net use ', 'net use /a ', 'net use \\\\a /u:', 'net user a ', 'zip ', 'schtasks ', 'lftp -u ', 'echo '],
  ...['a:b@', '.login=', '"pass":"', 'token # ', 'token  ', '; name="key"', '.login("', 'key%22'],
  ...TOKENS.map(({ example: [start] }) => start),
  ...['SG.', 'eyJ', 'npm_', 'ab_aB1cD2eF3g', "'a', ", '[a, ', "'-p', ", 'password=(', 'password=a,', 'token ...', 'a:'],
  ...["+ where 'a", "+ where 'abcd' = token\n", 'password="Aa ', 'key=((a', 'codecov ', ' -t ', '://a@a:', '://a:a@']
])('a long line of %j is quick', part => {
  const before = process.cpuUsage()
  redact(`cookie ${part.repeat(200_000 / part.length)}`)
  // Each takes under 0.3 s, and a pattern that is quadratic takes over 10 s.
  expect(process.cpuUsage(before).user / 1000).toBeLessThan(4000)
})
