import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c,d}from"./chunk-RWTCOOVB.js";import"./chunk-2K5U2SSO.js";import"./chunk-IDNCGK5X.js";import"./chunk-7GU4O3O5.js";import"./chunk-5GPUVHY6.js";import"./chunk-TLUHSQVM.js";import"./chunk-55CDFFVJ.js";export{b as defaultBranchOf,a as explain,c as findTarget,d as runsOfPull};
