import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a}from"./chunk-WVFJ6P3Q.js";import"./chunk-NBKHQRQK.js";import"./chunk-7LRW3FO4.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";export{a as listArchive};
