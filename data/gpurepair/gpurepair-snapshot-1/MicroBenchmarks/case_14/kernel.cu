  a[1] += tid;
  a[2] += tid;
  a[3] += tid;
  a[4] += tid;
  a[5] += tid;
  a[6] += tid;
 	
  a[8] += tid;
  a[9] += tid;
  a[10] += tid;
  a[11] += tid;
  a[12] += tid;
  a[13] += tid;
 	
  a[15] += tid;
  a[16] += tid;
  a[17] += tid;
  a[18] += tid;
  a[19] += tid;
  a[20] += tid;
 	
  a[22] += tid;
  a[23] += tid;
  a[24] += tid;
  a[25] += tid;
  a[26] += tid;
  a[27] += tid;
 	
  a[29] += tid;
  a[30] += tid;
  a[31] += tid;
  a[32] += tid;
  a[33] += tid;
  a[34] += tid;
 	
  a[36] += tid;
  a[37] += tid;
  a[38] += tid;
  a[39] += tid;
  a[40] += tid;
  a[41] += tid;
 	
  a[43] += tid;
  a[44] += tid;
  a[45] += tid;
  a[46] += tid;
  a[47] += tid;
  a[48] += tid;
 	
  a[50] += tid;
  a[51] += tid;
  a[52] += tid;
  a[53] += tid;
  a[54] += tid;
  a[55] += tid;
 	
  a[57] += tid;
  a[58] += tid;
  a[59] += tid;
  a[60] += tid;
  a[61] += tid;
  a[62] += tid;
 	
  a[64] += tid;
  a[65] += tid;
  a[66] += tid;
  a[67] += tid;
  a[68] += tid;
  a[69] += tid;
 	
  a[71] += tid;
  a[72] += tid;
  a[73] += tid;
  a[74] += tid;
  a[75] += tid;
  a[76] += tid;
 	
  a[78] += tid;
  a[79] += tid;
  a[80] += tid;
  a[81] += tid;
  a[82] += tid;
  a[83] += tid;
 	
  a[85] += tid;
  a[86] += tid;
  a[87] += tid;
  a[88] += tid;
  a[89] += tid;
  a[90] += tid;
 	
  a[92] += tid;
  a[93] += tid;
  a[94] += tid;
  a[95] += tid;
  a[96] += tid;
  a[97] += tid;
 	
  a[99] += tid;
  a[100] += tid;
  a[101] += tid;
  a[102] += tid;
  a[103] += tid;
  a[104] += tid;
 	
  a[106] += tid;
  a[107] += tid;
  a[108] += tid;
  a[109] += tid;
  a[110] += tid;
  a[111] += tid;
 	
  a[113] += tid;
  a[114] += tid;
  a[115] += tid;
  a[116] += tid;
  a[117] += tid;
  a[118] += tid;
 	
  a[120] += tid;
  a[121] += tid;
  a[122] += tid;
  a[123] += tid;
  a[124] += tid;
  a[125] += tid;
 	
  a[127] += tid;
  a[128] += tid;
  a[129] += tid;
  a[130] += tid;
  a[131] += tid;
  a[132] += tid;
 	
  a[134] += tid;
  a[135] += tid;
  a[136] += tid;
  a[137] += tid;
  a[138] += tid;
  a[139] += tid;
 	
  a[141] += tid;
  a[142] += tid;
  a[143] += tid;
  a[144] += tid;
  a[145] += tid;
  a[146] += tid;
 	
  a[148] += tid;
  a[149] += tid;
  a[150] += tid;
  a[151] += tid;
  a[152] += tid;
  a[153] += tid;
 	
  a[155] += tid;
  a[156] += tid;
  a[157] += tid;
  a[158] += tid;
  a[159] += tid;
  a[160] += tid;
 	
  a[162] += tid;
  a[163] += tid;
  a[164] += tid;
  a[165] += tid;
  a[166] += tid;
  a[167] += tid;
 	
  a[169] += tid;
  a[170] += tid;
  a[171] += tid;
  a[172] += tid;
  a[173] += tid;
  a[174] += tid;
 	
  a[176] += tid;
  a[177] += tid;
  a[178] += tid;
  a[179] += tid;
  a[180] += tid;
  a[181] += tid;
 	
  a[183] += tid;
  a[184] += tid;
  a[185] += tid;
  a[186] += tid;
  a[187] += tid;
  a[188] += tid;
 	
  a[190] += tid;
  a[191] += tid;
  a[192] += tid;
  a[193] += tid;
  a[194] += tid;
  a[195] += tid;
 	
  a[197] += tid;
  a[198] += tid;
  a[199] += tid;
  a[200] += tid;
  a[201] += tid;
  a[202] += tid;
 	
  a[204] += tid;
  a[205] += tid;
  a[206] += tid;
  a[207] += tid;
  a[208] += tid;
  a[209] += tid;
 	
  a[211] += tid;
  a[212] += tid;
  a[213] += tid;
  a[214] += tid;
  a[215] += tid;
  a[216] += tid;
 	
  a[218] += tid;
  a[219] += tid;
  a[220] += tid;
  a[221] += tid;
  a[222] += tid;
  a[223] += tid;
 	
  a[225] += tid;
  a[226] += tid;
  a[227] += tid;
  a[228] += tid;
  a[229] += tid;
  a[230] += tid;
 	
  a[232] += tid;
  a[233] += tid;
  a[234] += tid;
  a[235] += tid;
  a[236] += tid;
  a[237] += tid;
 	
  a[239] += tid;
  a[240] += tid;
  a[241] += tid;
  a[242] += tid;
  a[243] += tid;
  a[244] += tid;
 	
  a[246] += tid;
  a[247] += tid;
  a[248] += tid;
  a[249] += tid;
  a[250] += tid;
  a[251] += tid;
 	
  a[253] += tid;
  a[254] += tid;
  a[255] += tid;
  a[256] += tid;
  a[257] += tid;
  a[258] += tid;
 	
  a[260] += tid;
  a[261] += tid;
  a[262] += tid;
  a[263] += tid;
  a[264] += tid;
  a[265] += tid;
 	
  a[267] += tid;
  a[268] += tid;
  a[269] += tid;
  a[270] += tid;
  a[271] += tid;
  a[272] += tid;
 	
  a[274] += tid;
  a[275] += tid;
  a[276] += tid;
  a[277] += tid;
  a[278] += tid;
  a[279] += tid;
 	
  a[281] += tid;
  a[282] += tid;
  a[283] += tid;
  a[284] += tid;
  a[285] += tid;
  a[286] += tid;
 	
  a[288] += tid;
  a[289] += tid;
  a[290] += tid;
  a[291] += tid;
  a[292] += tid;
