import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a}from"./chunk-MPIFGT7V.js";import"./chunk-FSXCQW7I.js";import"./chunk-7GU4O3O5.js";import"./chunk-TLUHSQVM.js";import"./chunk-55CDFFVJ.js";export{a as listArchive};
