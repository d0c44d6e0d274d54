  a[1] += tid;
  a[2] += tid;
  a[3] += tid;
  a[4] += tid;
