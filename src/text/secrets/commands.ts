import type { Place } from './places.ts'
import { isRealValue, isUnusualValue, looksGenerated, looksRandom } from './values.ts'

/** Credentials among a command's arguments. A flag with a telling name, such as `--password`, needs no row here. */

interface Command {
  /** A part of the program's name, for a quick test. */
  sign: string
  /** The program, with its subcommand. */
  program: string
  /** What comes directly before the credential, anywhere among the arguments. */
  flag: string
  example: string
}

// prettier-ignore
const COMMANDS: readonly Command[] = [
  { sign: 'curl|http ', program: 'curl|http', flag: String.raw`(?:-[A-Za-z]{0,5}[uU] ?|-a ?|--(?:proxy-user|user|auth)[ =])["']?[^\s:"']{0,100}:(?!//)`, example: 'curl -sS -u deploy:%s https://store.example' },
  { sign: 'sql|mariadb', program: String.raw`mysql\w{0,6}|mariadb`, flag: '-p', example: 'mysql -u root -p%s app' },
  { sign: 'login |sshpass|mongo|twine|keychain', program: String.raw`login|sshpass|mongo\w{0,7}|twine|security (?:create|unlock)-keychain`, flag: '-p[ =]?', example: 'docker login -u deploy -p %s registry.example' },
  { sign: 'sql|zip |security import|mosquitto_', program: 'sqlcmd|(?:un)?zip|security import|mosquitto_[ps]ub', flag: '-P ?', example: 'unzip -P %s a.zip' },
  { sign: 'redis-cli', program: 'redis-cli', flag: '-a ', example: 'redis-cli -h db -a %s ping' },
  { sign: 'nuget|openssl ', program: String.raw`nuget push|openssl (?:enc|aes[\w-]{0,12})`, flag: '-[kK] ', example: 'dotnet nuget push a.nupkg -k %s' },
  { sign: 'openssl ', program: 'openssl', flag: String.raw`-\w{1,12} ["']?pass:`, example: 'openssl pkcs12 -in a.p12 -passin pass:%s' },
  { sign: 'codecov', program: String.raw`codecov[\w.-]{0,12}\)?`, flag: '-t[ =]', example: 'codecov -f lcov.info -t %s' },
  { sign: 'ldap', program: 'ldap[a-z]{3,6}', flag: '-w ?', example: 'ldapsearch -x -D cn=admin -w %s -b dc=example' },
  { sign: '7z', program: '7za?', flag: '-p', example: '7z x -p%s a.7z' },
  { sign: 'signtool|schtasks|psexec', program: 'signtool|schtasks|psexec(?:64)?', flag: '[-/]r?p ', example: 'schtasks /create /ru deploy /rp %s /tn nightly' },
  { sign: 'smbclient', program: 'smbclient', flag: String.raw`-U ?[^\s%]{1,100}%`, example: 'smbclient //host/share -U app%%s' },
  { sign: 'htpasswd', program: 'htpasswd', flag: String.raw`-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,200} \S{1,100} `, example: 'htpasswd -b users app %s' },
  { sign: 'lftp', program: 'lftp', flag: String.raw`-u ["']?[^\s,]{1,100},`, example: 'lftp -u app,%s ftp.example' },
  { sign: 'secret set', program: 'gh secret set', flag: '(?:-b|--body) ', example: 'gh secret set DEPLOY --body "%s"' }
]

/** The arguments before the flag. A backslash may continue the line. */
const ARGUMENTS = String.raw`(?:(?:[^\n|;&]|\\\r?\n){0,300}?\s)??`
/** One argument. Without quotes, it is no option or redirection, and it leaves out a bracket that closes around the command. */
const ARGUMENT = String.raw`(?:(?<=")[^"\n]{1,200}(?=")|(?<=')[^'\n]{1,200}(?=')|(?!-|[&|<>] |\d?>|/[a-z]{1,12}\b)[^\s"'\x60]{2,200}[^\s"'\x60\]\\])`
/** An option of a Windows command, such as `/user:name`. */
const SWITCH = String.raw`/\w{1,20}(?::(?:"[^"\n]{1,100}"|[^\s"]{1,100}))?`
const SHARE = String.raw`(?:"\\\\[^"\n]{1,300}"|'\\\\[^'\n]{1,300}'|(?:\\\\|https?:|[$%])\S{1,300})`
/** Rules out prose about a command, where no flag marks the password and the next word could be taken for it. */
const NO_SENTENCE = '(?! [a-z]{1,20}(?::| [a-z]))'

const placeOf = ({ sign, program, flag, example }: Command): Place => ({
  sign: new RegExp(sign, 'i'),
  // Windows ignores the case of programs and of the options that start with a slash.
  pattern: new RegExp(
    String.raw`(\b(?:${program})(?:\.exe)?["']? ${ARGUMENTS}(?:${flag})["']?)${ARGUMENT}`,
    flag.startsWith('[-/]') ? 'gi' : 'g'
  ),
  // A small number is a port.
  isSecret: value => isRealValue(value) && !/^\d{1,5}$/.test(value),
  example
})

/** Matches the argument that follows one of these starts of a command. */
const argumentAfter = (starts: string[], flags = 'g'): RegExp =>
  new RegExp(String.raw`(\b(?:${starts.join('|')}) {1,9}["']?)${ARGUMENT}`, flags)

export const COMMAND_PLACES: readonly Place[] = [
  ...COMMANDS.map(placeOf),
  {
    sign: / -[aktpuw] /i,
    // Any other program. These flags have many other meanings, so only a generated value counts.
    pattern: /( -(?:[aktpPw] ["']?|[uU] ["']?[^\s:"']{1,100}:))[^\s"']{9,200}[^\s"'\]]/g,
    isSecret: looksGenerated,
    example: './upload -t %s report.xml'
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
    isSecret: value => isUnusualValue(value) && !/^(?:\$[\w:]+$|\\\\|\/)/.test(value),
    example: String.raw`net use Z: \\host\share %s /user:deploy`
  },
  {
    sign: /rabbitmqctl/,
    pattern: argumentAfter([String.raw`rabbitmqctl (?:add_user|change_password) \S{1,100}${NO_SENTENCE}`]),
    isSecret: isUnusualValue,
    example: 'rabbitmqctl add_user app %s'
  },
  {
    sign: /sql/,
    pattern: /(\bsqlplus (?:-\w{1,9} ){0,3}\w{1,60}\/)(?:[^\s"']{3,200}(?=@)|[^\s"'@]{3,200})/g,
    isSecret: isRealValue,
    example: 'sqlplus -S app/%s@db:1521/app'
  },
  {
    sign: /login |AUTH /,
    pattern: /(\b(?:(?:wandb|vault|cargo) login (?:--\w{1,20} )?|AUTH ))[\w.+/=-]{16,}/g,
    isSecret: looksRandom,
    example: 'wandb login %s'
  },
  {
    sign: /-stdin|with-token|chpasswd|sudo -S/,
    pattern:
      /(\becho (?:-n )?["']?)[^\s"'|]{4,400}(?=["']? ?\|(?:[^\n]{0,300}--(?:password-stdin|with-token)| ?(?:sudo -S|(?:sudo )?chpasswd)\b))/g,
    isSecret: isRealValue,
    example: 'echo "%s" | docker login --password-stdin'
  }
]
