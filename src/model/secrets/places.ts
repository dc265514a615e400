import { isAboutAPass, isOrdinary, isPlaceholder, looksRandom } from './values.ts'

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

const isGiven = (value: string): boolean => !isPlaceholder(value.replace(/^["']|["']$/g, ''))
const isNoWord = (value: string): boolean => !isOrdinary(value, false)

/** The arguments of a command that come before a flag. */
const ARGUMENTS = String.raw`(?:[^\n|;&]{0,200}? )?`
/** An option of a Windows command, such as `/user:name`. */
const SWITCH = String.raw`/\w{1,20}(?::(?:"[^"\n]{1,100}"|[^\s"]{1,100}))?`
const SHARE = String.raw`(?:"\\\\[^"\n]{1,300}"|'\\\\[^'\n]{1,300}'|(?:\\\\|https?:|[$%])\S{1,300})`
/** Where no flag announces the password, a sentence about the command may go on in its place. */
const NO_SENTENCE = '(?! [a-z]{1,20}(?::| [a-z]))'
/** One argument. Without quotes, it is no option or redirection. */
const ARGUMENT = String.raw`(?:(?<=")[^"\n]{1,200}(?=")|(?<=')[^'\n]{1,200}(?=')|(?<!["'])(?![-/&|<>(]|\d>)[^\s"'\x60]{3,200})`

/** Matches the argument that follows one of these starts of a command. */
const argumentAfter = (starts: string[], flags = 'g'): RegExp =>
  new RegExp(String.raw`(\b(?:${starts.join('|')}) {1,9}["']?)${ARGUMENT}`, flags)

/** Places in addresses, headers, commands and files at which whatever stands there is a credential. */
export const PLACES: readonly Place[] = [
  {
    sign: /:\/\//,
    // A password may hold `/` and `@`. Digits before a slash are a port.
    pattern: /(:\/\/[^\s/:@"'[]{0,100}:)(?!\d{1,5}[/?#"'])[^\s"'<>]{1,200}(?=@[\w[])/g,
    isSecret: isGiven,
    example: 'postgres://app:%s@db:5432/app'
  },
  {
    sign: /:\/\//,
    pattern: /(:\/\/)[\w%.~+=-]{16,300}(?=(?::[^\s/@]{0,30})?@)/g,
    isSecret: looksRandom,
    example: 'https://%s@git.example/app.git'
  },
  {
    sign: /@(?:tcp|unix)\(|jdbc:oracle/,
    pattern:
      /((?<![\w.-])[\w.-]{1,60}:(?=[^\s@]{1,100}@(?:tcp|unix)\()|jdbc:oracle:\w{1,9}:\w{1,60}\/)[^\s@]{1,100}(?=@)/g,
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
      /(authorization[\\"'\]]{0,4} {0,9}(?:[:=,]|=>) {0,9}[[b]?[\\"']{0,3}(?:[a-z][a-z-]{2,14} )?)[\w+/=.~:-]{8,}/gi,
    isSecret: value => looksRandom(value) || /[a-z][A-Z]|[A-Z\d].*=$/.test(value),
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
    isSecret: value => looksRandom(value) && isNoWord(value),
    example: 'Cookie: theme=dark; visit=%s; lang=en'
  },
  {
    sign: /curl|http /,
    pattern:
      /(\b(?:curl|http) (?:[^\n]{0,300}? )?(?:-[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])["']?[^\s:"']{0,100}:)[^\s"']+/g,
    isSecret: isGiven,
    example: 'curl -sS -u deploy:%s https://store.example'
  },
  {
    sign: /sql|mariadb/,
    pattern: /(\b(?:mysql\w{0,6}|mariadb) (?:[^\n|;&]{0,200}? )?-p["']?)[^\s"']{3,}/g,
    isSecret: isGiven,
    example: 'mysql -u root -p%s app'
  },
  {
    sign: /login |sshpass|mongo|twine|sql|redis-cli|nuget/,
    pattern:
      /(\b(?:(?:login|sshpass|mongo\w{0,7}|twine) (?:[^\n|;&]{0,200}? )??-p ?|sqlcmd (?:[^\n|;&]{0,200}? )?-P ?|redis-cli (?:[^\n|;&]{0,200}? )?-a |nuget push [^\n|;&]{0,200}? -k )["']?)[^\s"']{3,}/g,
    isSecret: value => isGiven(value) && !/^\d{1,5}$/.test(value),
    example: 'docker login -u deploy -p %s registry.example'
  },
  {
    sign: /ldap|zip |7z|signtool|smbclient|htpasswd/,
    pattern:
      /(\b(?:ldap[a-z]{3,6} (?:[^\n|;&]{0,200}? )?-w ?|unzip (?:[^\n|;&]{0,200}? )?-P |7za? [^\n|;&]{0,200}? -p|signtool[^\n|;&]{0,200}? \/p |smbclient [^\n|;&]{0,200}?-U ?[^\s%]{1,100}%|htpasswd -[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,200} \S{1,100} )["']?)[^\s"']{3,}/g,
    isSecret: isGiven,
    example: 'ldapsearch -x -D cn=admin -w %s -b dc=example'
  },
  {
    sign: /net(?:\.exe)? {1,9}use/i,
    // The password is the first argument after the share or the user's name that is no option.
    pattern: argumentAfter(
      [
        String.raw`net(?:\.exe)? {1,9}use(?: {1,9}(?:\w{1,4}:|\*|${SWITCH})){0,5} {1,9}${SHARE}(?: {1,9}${SWITCH}){0,5}${NO_SENTENCE}`,
        String.raw`net(?:\.exe)? user (?:"[^"\n]{1,100}"|[^\s"/]{1,100})(?=[^\n]{0,200} /(?:add|domain|active))(?: ${SWITCH}){0,5}`
      ],
      'gi'
    ),
    isSecret: value => isNoWord(value) && !/^(?:\$[\w:]+$|\\\\)/.test(value),
    example: String.raw`net use Z: \\host\share %s /user:deploy`
  },
  {
    sign: /schtasks|psexec/i,
    pattern: argumentAfter([`schtasks(?:\\.exe)? ${ARGUMENTS}/r?p`, `psexec(?:64)?(?:\\.exe)? ${ARGUMENTS}-p`], 'gi'),
    isSecret: isNoWord,
    example: 'schtasks /create /ru deploy /rp %s /tn nightly'
  },
  {
    sign: /keychain|security import|openssl |zip |mosquitto_|rabbitmqctl|secret set/,
    pattern: argumentAfter([
      `security (?:create|unlock)-keychain ${ARGUMENTS}-p`,
      `(?:security import|zip|mosquitto_[ps]ub) ${ARGUMENTS}-P`,
      `openssl (?:enc|aes[\\w-]{0,12}) ${ARGUMENTS}-[kK]`,
      String.raw`rabbitmqctl (?:add_user|change_password) \S{1,100}${NO_SENTENCE}`,
      `gh secret set ${ARGUMENTS}(?:-b|--body)`
    ]),
    isSecret: isNoWord,
    example: 'security unlock-keychain -p %s build.keychain'
  },
  {
    sign: /sql|lftp/,
    pattern:
      /(\b(?:sqlplus (?:-\w{1,9} ){0,3}\w{1,60}\/|lftp (?:[^\n|;&]{0,200}? )?-u ["']?[^\s,]{1,100},))[^\s"'@]{3,200}/g,
    isSecret: isGiven,
    example: 'sqlplus -S app/%s@db:1521/app'
  },
  {
    sign: /login |AUTH /,
    pattern: /(\b(?:(?:wandb|vault|cargo) login (?:--\w{1,20} )?|AUTH ))[\w.+/=-]{16,}/g,
    isSecret: looksRandom,
    example: 'wandb login %s'
  },
  {
    sign: /pass|secret|token|key|SecureString/i,
    pattern:
      /((?:\b(?:set|with)\w{0,20}(?:Password|Secret|ApiKey|(?:Access|Auth)Token)\(|ConvertTo-SecureString (?:-String )?)["'])[^"'\n]{4,400}/g,
    isSecret: isGiven,
    example: 'source.setPassword("%s")'
  },
  {
    sign: /pass/i,
    // A field of a struct as Go prints it, a variable of a Dockerfile, and `pass` beside a user's name.
    pattern:
      /([{ ]Password:(?!:)|\bENV \w{0,40}PASSWORD |\b[Uu]ser(?:name)?["']?[:=] ?\S{1,100} ["']?[Pp]ass["']?[:=] ?["']?)[^\s"',}]{4,}/g,
    isSecret: isNoWord,
    example: '{User:app Password:%s Host:db}'
  },
  {
    sign: /pass/i,
    pattern: /(["']pass\\{0,3}["'] ?(?::|=>) ?\\{0,3}["'])[^\s"'\\]{6,200}(?=\\{0,3}["'])/gi,
    isSecret: value => !isAboutAPass(value),
    example: '{"Host": "db", "Pass": "%s"}'
  },
  {
    sign: /-stdin|with-token|chpasswd|sudo -S/,
    pattern:
      /(\becho (?:-n )?["']?)[^\s"'|]{4,400}(?=["']? ?\|(?:[^\n]{0,300}--(?:password-stdin|with-token)| ?(?:sudo -S|(?:sudo )?chpasswd)\b))/g,
    isSecret: isGiven,
    example: 'echo "%s" | docker login --password-stdin'
  },
  {
    sign: /auth/i,
    pattern: /(auth ?=? ?\(b?["'][^"'\n]{0,100}["'], ?b?["'])[^"'\n]{1,200}/gi,
    example: "requests.get(url, auth=('deploy', '%s'))"
  },
  {
    sign: /Credential|\.login\(/,
    pattern: /((?:(?:Network|Password|Plain)Credentials?|\.login)\(["'][^"'\n]{1,100}["'], ?["'])[^"'\n]{4,200}/g,
    isSecret: isGiven,
    example: 'new NetworkCredential("deploy", "%s")'
  },
  {
    sign: /password /i,
    pattern: /((?:\b(?:machine|login) \S{1,200}\s{1,20}|^[ \t]{0,20}(?=password \S+$))password +)\S+/gm,
    isSecret: isNoWord,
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
