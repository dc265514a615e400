import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as o}from"./chunk-7BHHE5MO.js";import{b as e}from"./chunk-KUKHU2UN.js";import"./chunk-5YO5EC5R.js";import"./chunk-BDHWJPML.js";import"./chunk-NV3XVARL.js";import"./chunk-SPLPXYLV.js";var m=r=>o(e(r),{kind:"report",report:r});export{m as renderReportPage};
