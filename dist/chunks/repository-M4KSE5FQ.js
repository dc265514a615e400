import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a}from"./chunk-O2CV6YCX.js";import"./chunk-2K5U2SSO.js";import"./chunk-A6CI226K.js";import"./chunk-UYOJNUR7.js";import"./chunk-IDNCGK5X.js";import"./chunk-7GU4O3O5.js";import"./chunk-5GPUVHY6.js";import"./chunk-TLUHSQVM.js";import"./chunk-55CDFFVJ.js";export{a as Repository};
