import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as e}from"./chunk-OMLGGVQD.js";import{b as r}from"./chunk-7LRW3FO4.js";var s=o=>e(o,{retries:2,minTimeout:500,shouldRetry:({error:t})=>!(t instanceof r)});export{s as a};
