import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a}from"./chunk-LFN3J55I.js";import"./chunk-S5FYDD2O.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";export{a as listArchive};
