import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c,d}from"./chunk-25QQ4LB4.js";import"./chunk-OT2FE7LG.js";import"./chunk-WO43JCHE.js";import"./chunk-RE3GU5PQ.js";import"./chunk-7LRW3FO4.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";export{b as defaultBranchOf,a as explain,c as findTarget,d as runsOfPull};
