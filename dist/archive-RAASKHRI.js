import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a}from"./chunk-ZRFO53AZ.js";import"./chunk-LFWJUAIJ.js";import"./chunk-MISP5O3R.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";export{a as listArchive};
