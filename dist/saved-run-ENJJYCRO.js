import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c,d}from"./chunk-SGZ2VGSI.js";import"./chunk-NIYLBF7J.js";import"./chunk-M55GS763.js";import"./chunk-YQU643CV.js";import"./chunk-S5FYDD2O.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";export{c as FILES,b as MANIFEST,a as SAVED_RUN_FORMAT,d as SavedRun};
