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
