// The entry points import this first, since a pattern takes the setting when it is made.
import { setFlagsFromString } from 'node:v8'

// V8 compiles a pattern for its interpreter, and again to machine code at its second use. Nearly all of ours are used
// more than once, so leaving out the first step saves a tenth of the time of a usual log.
setFlagsFromString('--regexp-tier-up-ticks=0')
