import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c,d}from"./chunk-VE4XFNOA.js";import"./chunk-TO7NJ6AC.js";import"./chunk-QZKARBAN.js";import"./chunk-RE3GU5PQ.js";import"./chunk-MISP5O3R.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";export{b as defaultBranchOf,a as explain,c as findTarget,d as runsOfPull};
