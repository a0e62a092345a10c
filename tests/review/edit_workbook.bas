' A LibreOffice macro that edits a review as a person would. Rows and columns count from 0.
Sub Edit(folder)
  On Error GoTo Finish
  book = OpenBook(folder & "a.xlsx")
  sheet = book.Sheets(0)

  ' Type a row for a missed predicate above its sentence.
  sheet.Rows.insertByIndex(2, 1)
  sheet.getCellRangeByName("A3").String = sheet.getCellRangeByName("A4").String
  sheet.getCellRangeByName("B3:E3").DataArray = Array(Array("left", "x", "", "Mia"))

  ' Add another with the fill handle, which passes over the hidden columns.
  sheet.Rows.insertByIndex(2, 1)
  sheet.getCellRangeByName("A2:AZ3").fillAuto(com.sun.star.sheet.FillDirection.TO_BOTTOM, 1)
  sheet.getCellRangeByName("B3").String = "bought"

  ' Paste a review with the same columns below, and one with more into a sheet of its own.
  Paste(OpenBook(folder & "same.xlsx"), "A2:AZ2", book, sheet.getCellRangeByName("A6"))
  wider = OpenBook(folder & "wider.xlsx")
  book.Sheets.insertNewByName("more", 1)
  Paste(wider, "A1:AZ2", book, book.Sheets(1).getCellRangeByName("A1"))

  Dim byPredicate As New com.sun.star.table.TableSortField
  byPredicate.Field = 1
  byPredicate.IsAscending = True
  Dim fields(0) As New com.sun.star.table.TableSortField
  fields(0) = byPredicate
  sheet.getCellRangeByName("A2:AZ6").sort(Array(Setting("SortFields", fields())))
  Save(book, folder & "edited.xlsx")

  Paste(wider, "A2:AZ2", book, sheet.getCellRangeByName("A7"))
  Save(book, folder & "shifted.xlsx")
Finish:
  For Each opened In StarDesktop.Components
    opened.Modified = False
  Next
  StarDesktop.terminate()
End Sub

Function OpenBook(url)
  OpenBook = StarDesktop.loadComponentFromURL(url, "_blank", 0, Array())
End Function

Sub Paste(source, cells, target, corner)
  source.CurrentController.select(source.Sheets(0).getCellRangeByName(cells))
  copied = source.CurrentController.getTransferable()
  target.CurrentController.select(corner)
  target.CurrentController.insertTransferable(copied)
End Sub

Sub Save(book, url)
  book.storeToURL(url, Array(Setting("FilterName", "Calc MS Excel 2007 XML")))
End Sub

Function Setting(key, value)
  Dim pair As New com.sun.star.beans.PropertyValue
  pair.Name = key
  pair.Value = value
  Setting = pair
End Function
