import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as e}from"./chunk-OMLGGVQD.js";import{d as r}from"./chunk-S5FYDD2O.js";var s=o=>e(o,{retries:2,minTimeout:500,shouldRetry:({error:t})=>!(t instanceof r)});export{s as a};
