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
