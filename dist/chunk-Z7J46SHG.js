import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as e}from"./chunk-OMLGGVQD.js";import{b as r}from"./chunk-MISP5O3R.js";var s=o=>e(o,{retries:2,minTimeout:500,shouldRetry:({error:t})=>!(t instanceof r)});export{s as a};
