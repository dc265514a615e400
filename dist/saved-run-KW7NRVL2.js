import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b,c,d}from"./chunk-UHA6EQX7.js";import"./chunk-NIYLBF7J.js";import"./chunk-7TV5F3PK.js";import"./chunk-YQU643CV.js";import"./chunk-MISP5O3R.js";import"./chunk-SPLPXYLV.js";export{c as FILES,b as MANIFEST,a as SAVED_RUN_FORMAT,d as SavedRun};
