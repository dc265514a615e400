import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a}from"./chunk-MAOIQ2ZR.js";import"./chunk-TO7NJ6AC.js";import"./chunk-XYD6BQGH.js";import"./chunk-OMLGGVQD.js";import"./chunk-QZKARBAN.js";import"./chunk-RE3GU5PQ.js";import"./chunk-MISP5O3R.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";export{a as Repository};
