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
