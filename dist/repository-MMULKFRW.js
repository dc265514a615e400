import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a}from"./chunk-AOGRVJSX.js";import"./chunk-OT2FE7LG.js";import"./chunk-WO43JCHE.js";import"./chunk-XYD6BQGH.js";import"./chunk-OMLGGVQD.js";import"./chunk-RE3GU5PQ.js";import"./chunk-7LRW3FO4.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";export{a as Repository};
