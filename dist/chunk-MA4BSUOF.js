import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as r,g as e}from"./chunk-NV3XVARL.js";var n=t=>t>0&&t<.01?`${Number((t*100).toPrecision(2))}%`:e(t),p=({failures:t,executions:o,low:s,high:m})=>o===0?"not seen":`${r(t)} of ${r(o)} (${n(s).slice(0,-1)} to ${n(m)})`;export{p as a};
