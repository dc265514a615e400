import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c,d}from"./chunk-XEJU3FCS.js";import"./chunk-GB2ZV7H2.js";import"./chunk-WCYVN63Y.js";import"./chunk-C7GILIOV.js";import"./chunk-TLUHSQVM.js";import"./chunk-55CDFFVJ.js";export{c as FILES,b as MANIFEST,a as SAVED_RUN_FORMAT,d as SavedRun};
