import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a}from"./chunk-2FLXVHF5.js";import"./chunk-OT2FE7LG.js";import"./chunk-735ZR4OK.js";import"./chunk-XYD6BQGH.js";import"./chunk-OMLGGVQD.js";import"./chunk-RE3GU5PQ.js";import"./chunk-S5FYDD2O.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";export{a as Repository};
