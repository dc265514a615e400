import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c}from"./chunk-3DBTBTWR.js";import"./chunk-WCYVN63Y.js";import"./chunk-C7GILIOV.js";import"./chunk-RNWPHASX.js";import"./chunk-FSXCQW7I.js";import"./chunk-5GPUVHY6.js";import"./chunk-TLUHSQVM.js";import"./chunk-55CDFFVJ.js";export{a as DIGEST_FILE,c as readDigest,b as writeDigest};
