import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as e}from"./chunk-A6CI226K.js";import{b as r}from"./chunk-TLUHSQVM.js";var s=o=>e(o,{retries:2,minTimeout:500,shouldRetry:({error:t})=>!(t instanceof r)});export{s as a};
