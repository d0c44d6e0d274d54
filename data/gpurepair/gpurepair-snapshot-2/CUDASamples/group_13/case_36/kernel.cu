  a[1] += tid;
  a[2] += tid;
  a[3] += tid;
  a[4] += tid;
  a[5] += tid;
  a[6] += tid;
 	
  a[8] += tid;
