import { isAboutAPass, isRealValue, isUnusualValue, looksGenerated, looksRandom } from './values.ts'

export interface Place {
  /** A quick test for text that may match. */
  sign: RegExp
  /** Its one group is the text before the credential, which stays. The rest of the match is masked. */
  pattern: RegExp
  /** Rules out what is no credential, where the place alone does not settle it. */
  isSecret?: (value: string) => boolean
  /** `%s` stands for the credential. A test checks that it is masked and that the rest stays. */
  example: string
}

/** Places in addresses, headers, code and files at which whatever stands there is a credential. */
export const PLACES: readonly Place[] = [
  {
    sign: /:\/\//,
    // A password may hold `/` and `@`. Digits before a slash are a port. A user's name may be a mail address, but
    // in `git@host:owner/name@tag` a path follows.
    pattern:
      /(:\/\/[^\s/:@"'[]{0,100}(?::|@[\w.-]{1,100}:(?![\w.-]{1,100}\/)))(?!\d{1,5}[/?"',)])[^\s"]{1,200}?(?=@[\w[][^\s"'<>@]{0,300}(?![^\s"'<>]))/g,
    isSecret: isRealValue,
    example: 'postgres://app:%s@db:5432/app'
  },
  {
    sign: /:\/\//,
    pattern: /(:\/\/)[\w%.~+=-]{16,300}(?=(?::[^\s/@]{0,30})?@)/g,
    isSecret: looksRandom,
    example: 'https://%s@git.example/app.git'
  },
  {
    sign: /@/,
    // The same with no scheme in front.
    pattern: /(\w:)[^\s:"'/]{10,100}(?=@[\w[])/g,
    isSecret: looksGenerated,
    example: 'deploy:%s@db.example'
  },
  {
    sign: /@/,
    // A port, or a numeric address with a path, shows that a server follows. Then any password counts.
    pattern: /([A-Za-z_]\d{0,9}:)[^\s:"'/]{3,100}(?=@(?:[\w.-]{1,253}:\d{2,5}(?![\w:])|\d{1,3}(?:\.\d{1,3}){3}\/))/g,
    isSecret: isRealValue,
    example: 'deploy:%s@db.example:5432'
  },
  {
    sign: /login=/i,
    // Some services take a token in place of the user's name.
    pattern: /(\.login=["']?)[\w-]{20,200}/gi,
    isSecret: looksRandom,
    example: 'mvn -Dsonar.login=%s verify'
  },
  {
    sign: /@(?:tcp|unix)\(|jdbc:oracle/,
    pattern: /((?<![\w.-])[\w.-]{1,60}:(?=\S{1,100}@(?:tcp|unix)\()|jdbc:oracle:\w{1,9}:\w{1,60}\/)\S{1,100}(?=@)/g,
    example: 'app:%s@tcp(db:3306)/app'
  },
  {
    sign: /[?&;](?:sig|x-|jwt|key)/i,
    pattern:
      /([?&;](?:sig|signature|x-amz-(?:signature|credential|security-token)|x-goog-signature|jwt|(?<!;)key)=)[^\s&"'`]+/gi,
    example: 'https://store.example/a?sv=1&sig=%s&se=2'
  },
  {
    sign: /[?&](?:code|assertion)=|_verifier=|SAMLResponse=/,
    pattern: /([?&](?:code|assertion)=|\b(?:code_verifier|SAMLResponse)=)[^\s&"'`]{16,}/g,
    isSecret: looksRandom,
    example: 'https://app.example/callback?code=%s'
  },
  {
    sign: /hook|telegram/,
    pattern:
      /(hooks\.slack\.com\/\w{1,20}\/|discord(?:app)?\.com\/api\/(?:v\d+\/)?webhooks\/|office\.com\/webhook(?:b2)?\/|hooks\.zapier\.com\/hooks\/|api\.telegram\.org\/bot)[\w/@:-]{8,}/g,
    example: 'POST https://hooks.slack.com/services/%s'
  },
  {
    sign: /hook/i,
    pattern: /(webhook\w{0,20}["']? ?[:=] ?["']?https?:\/\/[^\s/]{1,200}\/)[^\s"']+/gi,
    isSecret: looksRandom,
    example: 'CHAT_WEBHOOK_URL=https://chat.example/%s'
  },
  {
    sign: /authorization/i,
    pattern:
      /(authorization[\\"'\]]{0,4} {0,9}(?:[:=,]|=>) {0,9}[[b]?[\\"']{0,3}(?:[a-z][a-z-]{2,14} )?)(?:[\w+/=.~:-]|\b[^\s"'\\;&<]\b(?!\w{1,40}=.)){8,}/gi,
    isSecret: value => (looksRandom(value) || /[a-z][A-Z]|[A-Z\d].*=$/.test(value)) && isUnusualValue(value),
    example: "{'Authorization': 'Basic %s'}"
  },
  {
    sign: /Signature=/,
    pattern: /(, ?Signature=)[A-Za-z\d]{16,}/g,
    example: 'SignedHeaders=host, Signature=%s'
  },
  {
    sign: /signature|Digest /i,
    pattern:
      /(oauth_signature["']?[:=] ?["']?|signature[\w-]{0,9}["']?[:=] ?["']?(?:t=\d{1,13},)?(?:sha\d{1,3}|v\d)=|Digest [^\n]{0,400}?response=")[\w%+/=]{16,}/gi,
    example: 'X-Hub-Signature-256: sha256=%s'
  },
  {
    sign: /bearer |basic /i,
    pattern: /(\b(?:[Bb]earer|BEARER|Basic(?= [A-Za-z\d+/]{14,}={0,2}(?![\w.-]))) )[\w+/=.~-]{8,}/g,
    isSecret: looksRandom,
    example: 'sent Bearer %s'
  },
  {
    sign: /cookie/i,
    // Each value of the header, however many come before it.
    pattern:
      /(=|["']: ?["'])(?=[^\s;,"'\\]{8})(?<=(?:cookies?[\\"']{0,3} ?(?::(?!:)|=>?)|cookie["'], ?["']|--cookie )[^\n})>]{0,600})[^\s;,"'\\]{8,}/gi,
    isSecret: value => looksRandom(value) && isUnusualValue(value),
    example: 'Cookie: theme=dark; visit=%s; lang=en'
  },
  {
    sign: /pass|secret|token|key|SecureString/i,
    pattern:
      /((?:\b(?:set|with)\w{0,20}(?:Password|Secret|ApiKey|(?:Access|Auth)Token)\(|ConvertTo-SecureString (?:-String )?)["'])[^"'\n]{4,400}/g,
    isSecret: isRealValue,
    example: 'source.setPassword("%s")'
  },
  {
    sign: /pass/i,
    // A field of a struct as Go prints it, a variable of a Dockerfile, and `pass` beside a user's name.
    pattern:
      /([{ ]Password:(?!:)|\bENV \w{0,40}PASSWORD |\b[Uu]ser(?:name)?["']?[:=] ?\S{1,100} ["']?[Pp]ass["']?[:=] ?["']?)[^\s"']{3,200}[^\s"',}]/g,
    isSecret: isUnusualValue,
    example: '{User:app Password:%s Host:db}'
  },
  {
    sign: /pass/i,
    pattern: /(["']pass\\{0,3}["'] ?(?::|=>) ?\\{0,3}["'])[^\s"'\\]{6,200}(?=\\{0,3}["'])/gi,
    isSecret: value => !isAboutAPass(value),
    example: '{"Host": "db", "Pass": "%s"}'
  },
  {
    sign: /auth/i,
    pattern: /(auth ?=? ?\(b?["'][^"'\n]{0,100}["'], ?b?["'])[^"'\n]{1,200}/gi,
    example: "requests.get(url, auth=('deploy', '%s'))"
  },
  {
    sign: /Credential|\.login\(/,
    pattern: /((?:(?:Network|Password|Plain)Credentials?|\.login)\(["'][^"'\n]{1,100}["'], ?["'])[^"'\n]{4,200}/g,
    isSecret: isRealValue,
    example: 'new NetworkCredential("deploy", "%s")'
  },
  {
    sign: /password /i,
    pattern: /((?:\b(?:machine|login) \S{1,200}\s{1,20}|^[ \t]{0,20}(?=password \S+$))password +)\S+/gm,
    isSecret: isUnusualValue,
    example: 'machine git.example login deploy password %s'
  },
  {
    sign: /identified |password '/i,
    pattern: /(\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|PASSWORD) ')[^'\n]{1,200}(?=')/gi,
    example: "CREATE USER app IDENTIFIED BY '%s';"
  },
  {
    sign: /:5432:/,
    pattern: /(:5432:[\w*-]{1,63}:[\w*-]{1,63}:)\S+/g,
    example: 'db:5432:app:deploy:%s'
  },
  {
    sign: /add-mask/,
    pattern: /(add-mask(?:::|\]))[^\n]+/g,
    example: '::add-mask::%s'
  }
]
