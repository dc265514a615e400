import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as e}from"./chunk-NV3XVARL.js";var s=class extends Error{},n=class extends Error{};function m(t,o,r){if(o>t)throw new n(`it has more than the limit of ${e(t)} ${r}`)}var f=t=>t instanceof Error?t.message:String(t);export{s as a,n as b,m as c,f as d};
